import { readOverview } from '../../../features/chat/overview';
import { toOneLine } from '../../../lib/text/controls';
import { formatCount, shorten } from '../../../lib/text/display';
import type { Project } from '../../../workspace/open';
import { formatFact } from '../../terminal/output';
import { USAGE } from './commands';

// Together these keep the text within what the client shows of a hook's output.
const MAX_FACTS = 30;
const MAX_CHANGES = 12;
const TEXT_CHARACTERS = 140;

/** What `/forge` alone shows. */
export function formatOverview(project: Project, sessionId: string): string[] {
  const { facts, total, changes } = readOverview(project, sessionId, MAX_FACTS);
  const cut = (text: string) => shorten(toOneLine(text), TEXT_CHARACTERS);
  const earlier = changes.length - MAX_CHANGES;
  return [
    total > 0 ? `Forge remembers ${formatCount(total, 'fact')}:` : 'Forge remembers nothing here yet.',
    ...facts.map((fact) => `  ${formatFact({ ...fact, text: cut(fact.text), reason: undefined })}`),
    ...(total > facts.length ? [`  and ${total - facts.length} more, which /forge list and /forge search show`] : []),
    changes.length > 0 ? 'Changed in this session:' : 'Nothing has changed in this session.',
    ...(earlier > 0 ? [`  ${formatCount(earlier, 'earlier change')}, and then:`] : []),
    ...changes.slice(-MAX_CHANGES).map(({ what, fact }) => `  ${fact.id}  ${what.padEnd(11)}  ${cut(fact.text)}`),
    USAGE,
  ];
}
