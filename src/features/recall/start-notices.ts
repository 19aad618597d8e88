// What the user is told when a session starts or is compacted.
import { countGuesses } from '../../facts/tables/facts';
import { formatCount } from '../../lib/text/display';
import type { Project } from '../../workspace/open';
import { readState, updateState } from '../../workspace/state';
import type { Brief } from './brief/brief';

export function formatRestoredNotice({ text, shown, quoteCount, leftOut }: Brief): string {
  if (!/^## /m.test(text)) return '';
  const parts = [shown.length && formatCount(shown.length, 'fact'), quoteCount && formatCount(quoteCount, 'prompt')];
  const restored = parts.filter(Boolean).join(' and ') || 'where the work stood';
  return `Forge restored ${restored}${leftOut ? ` (${leftOut} more did not fit)` : ''}.`;
}

/** Returns the notice only once, after an upgrade from format 1 or 2. */
export function takeGuessesNotice(project: Project): string | undefined {
  const count = readState(project)?.toldOfGuesses ? 0 : countGuesses(project.db);
  if (count === 0) return undefined;
  updateState(project, { toldOfGuesses: true });
  return `Forge no longer gives the agent ${formatCount(count, 'fact')} that an earlier version only guessed. \`forge list\` marks each guess, \`forge approve <id>\` confirms one, and after \`forge init\`, /forge review goes through them all.`;
}
