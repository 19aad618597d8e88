import { listOffers, listOffersForIds, type Offer, shareFacts } from '../../features/sharing/share';
import { Refusal } from '../../lib/errors';
import { toOneLine } from '../../lib/text/controls';
import type { Project } from '../../workspace/open';
import {
  type CommonOptions,
  colours,
  formatFact,
  formatFileAction,
  printResult,
  warn,
  withEmptyMessage,
} from '../terminal/output';
import { ask, canAsk } from './prompts';

const MAX_UNTICKED = 30;
const ACTION_HINTS = { create: '', update: ' (update its file)', remove: ' (remove its file)', keep: '' };

export async function runShare(project: Project, ids: string[], options: CommonOptions): Promise<void> {
  const chosen = ids.length > 0 ? listOffersForIds(project, ids) : await chooseOffers(project, options);
  if (!options.dryRun) shareFacts(project, chosen);
  const rows = chosen.map(({ fact, path, action }) => ({ id: fact.id, path, action }));
  const hasChangedFiles = !options.dryRun && rows.some(({ action }) => action !== 'keep');
  printResult(options, rows, () => [
    ...withEmptyMessage(
      rows.map(
        ({ path, action }) => `${colours.green(formatFileAction(action, options).padEnd(7))}  ${toOneLine(path)}`,
      ),
      'Nothing new to share: no decision, rejection or hard rule is waiting. `forge share <id>` shares other facts.',
    ),
    ...(hasChangedFiles
      ? ['Read the files, then commit them. Teammates get them when they next start a session.']
      : []),
  ]);
}

async function chooseOffers(project: Project, options: CommonOptions): Promise<Offer[]> {
  const all = listOffers(project);
  const suggested = all.filter(({ isSuggested }) => isSuggested);
  if (options.yes || options.dryRun || all.length === 0) return suggested;
  const others = all.filter(({ isSuggested }) => !isSuggested).slice(0, MAX_UNTICKED);
  if (canAsk(options)) return askWhichToShare([...suggested, ...others], suggested);
  if (suggested.length === 0) return [];
  warn(...suggested.map(formatOffer));
  throw new Refusal('nothing was shared', 'Add --yes to share these, or give the ids that you want.');
}

async function askWhichToShare(listed: Offer[], initialValues: Offer[]): Promise<Offer[]> {
  const options = listed.map((value) => ({ value, label: formatOffer(value) }));
  const ticked = await ask(({ multiselect }, common) =>
    multiselect({ ...common, message: 'Which facts do you want to share?', options, initialValues, required: false }),
  );
  if (!ticked?.length) throw new Refusal('nothing was shared', 'Tick some facts, or give their ids.');
  return listed.filter((offer) => ticked.includes(offer));
}

function formatOffer({ fact, action }: Offer): string {
  return formatFact(fact) + colours.yellow(ACTION_HINTS[action]);
}
