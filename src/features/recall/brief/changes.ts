import type { Fact } from '../../../facts/facts';
import { formatItemText } from '../../../facts/format';

const MAX_LINES = 6;
const TEXT_CHARACTERS = 90;

/**
 * What the user has changed since a time, newest first. An active fact is named only if it is among `shown`.
 * A replaced fact's words are left out, so that the model cannot mistake them for current ones.
 */
export function formatChangeLines(changed: Fact[], shown: Fact[], since: string): string[] {
  const own = changed.filter(({ source }) => source.speaker === 'user');
  const successors = new Set(own.map(({ supersededBy }) => supersededBy));
  const shownIds = new Set(shown.map(({ id }) => id));
  const labelOf = ({ id, status, kind, source, supersededBy }: Fact) => {
    if (status === 'active') {
      if (!shownIds.has(id)) return undefined;
      if (successors.has(id)) return 'Replaces an earlier fact';
      return source.at >= since ? 'New' : 'Confirmed or edited';
    }
    if (supersededBy || status === 'forgotten' || kind === 'task') return undefined;
    return kind === 'exploration' ? 'No longer open' : 'No longer holds';
  };
  const lines = own.flatMap((fact) => {
    const label = labelOf(fact);
    return label ? `- ${label}: "${formatItemText(fact.text, TEXT_CHARACTERS)}" (${fact.id})` : [];
  });
  // The sections above already show a new fact, but not that it took another's place.
  const ordered = lines.toSorted((a, b) => Number(a.startsWith('- New')) - Number(b.startsWith('- New')));
  const more = lines.length - MAX_LINES;
  return [...ordered.slice(0, MAX_LINES), ...(more > 0 ? [`- And ${more} more.`] : [])];
}
