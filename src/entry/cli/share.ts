import { listOffers, listOffersForIds, type Offer, shareFacts } from '../../features/sharing/share';
import { Refusal } from '../../lib/errors';
import { formatCount, toOneLine } from '../../lib/text/display';
import type { Project } from '../../workspace/open';
import { answerTo, canAsk } from './input';
import { colours, DONE, factRow, type JsonOption, orElse, report, warn } from './output';

const MAX_UNTICKED = 30;
const NOTES = { create: '', update: ' (update its file)', remove: ' (remove its file)', keep: '' };

type Options = JsonOption & { yes?: boolean; dryRun?: boolean };

export async function shareCommand(project: Project, ids: string[], options: Options): Promise<void> {
  const chosen = ids.length > 0 ? listOffersForIds(project, ids) : await choose(project, options);
  if (!options.dryRun) shareFacts(project, chosen);
  const rows = chosen.map(({ fact, path, action }) => ({ id: fact.id, path, action }));
  const verb = (action: Offer['action']) => (options.dryRun ? `would ${action}` : DONE[action]);
  const isNews = !options.dryRun && rows.some(({ action }) => action !== 'keep');
  report(options, rows, () => [
    ...orElse(
      rows.map(({ path, action }) => `${colours.green(verb(action).padEnd(7))}  ${toOneLine(path)}`),
      'Nothing new to share: no decided decision or hard rule is waiting. `forge share <id>` shares any fact.',
    ),
    ...(isNews ? ['Read the files, then commit them. Teammates get them when they next start a session.'] : []),
  ]);
}

async function choose(project: Project, options: Options): Promise<Offer[]> {
  const all = listOffers(project);
  const suggested = all.filter(({ isSuggested }) => isSuggested);
  if (options.yes || options.dryRun || all.length === 0) return suggested;
  if (canAsk(options))
    return ticked([...suggested, ...all.filter(({ isSuggested }) => !isSuggested).slice(0, MAX_UNTICKED)], suggested);
  if (suggested.length === 0) return [];
  warn(...suggested.map(offerRow));
  throw new Refusal('nothing was shared', 'Add --yes to share these, or give the ids that you want.');
}

async function ticked(listed: Offer[], suggested: Offer[]): Promise<Offer[]> {
  const ticks = new Set(suggested);
  for (;;) {
    warn(
      ...listed.map(
        (offer, at) => `${String(at + 1).padStart(3)} [${ticks.has(offer) ? 'x' : ' '}] ${offerRow(offer)}`,
      ),
    );
    const answer = await answerTo(
      `Enter shares ${formatCount(ticks.size, 'fact')}; 2, 4-6 or all ticks or unticks; q quits: `,
    );
    if (answer === undefined || /^(?:q|quit|n|no)$/i.test(answer) || (answer === '' && ticks.size === 0))
      throw new Refusal('nothing was shared', 'Tick some facts, or give their ids.');
    if (/^(?:y|yes)?$/i.test(answer)) return listed.filter((offer) => ticks.has(offer));
    for (const word of answer.split(/[\s,]+/).filter(Boolean)) {
      const [from = 0, to = from] = word.split('-').map(Number);
      const named = listed.filter(({ fact }, at) => word === 'all' || word === fact.id || (at + 1 >= from && at < to));
      if (named.length === 0) warn(`"${toOneLine(word)}" is not in the list.`);
      const wereTicked = named.every((offer) => ticks.has(offer));
      for (const offer of named) ticks[wereTicked ? 'delete' : 'add'](offer);
    }
  }
}

function offerRow({ fact, action }: Offer): string {
  return factRow(fact) + colours.yellow(NOTES[action]);
}
