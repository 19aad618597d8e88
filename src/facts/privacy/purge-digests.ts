// The digests that every store format has written. What goes into them must never change.

import type { Span } from '../../lib/secrets/span';
import { sha256 } from '../../lib/text/digest';
import { extractTokenTerms, keepLettersAndDigits } from '../../lib/text/terms';
import { tokenise } from '../../lib/text/tokens';
import type { PurgeMarker } from '../tables/purges';

const MAX_OPENING_TERMS = 5;
// How many tokens a purged wording may extend before its first term and after its last.
const REACH = { before: 8, after: 40 };
const CLAUSE = /(?:[^\n.!?:;,]|[.:](?=\w))+/g;
const STATES_RULE = /\b(?:always|never|no|not|must|only|use)\b|n['’]t/i;

export function digestTurn(text: string, promptId?: string): string {
  const bare = text.replace(/\s+/g, '');
  return sha256(promptId === undefined ? bare : `${promptId}\n${bare}`);
}

export function digestWording(text: string): string {
  return sha256(`wording ${keepLettersAndDigits(text)}`);
}

/**
 * Formats 1 and 2 marked a wording by its first two to five terms. Fewer than five turn up by chance, so such a
 * place counts only if the digest of the whole wording or turn confirms it, or if it is a rule with no other term.
 */
export function findOldOpenings(text: string, markers: PurgeMarker[]): (Span & { hash: string })[] {
  const openings = markers.filter(({ hash, words }) => words > 0 && !hash.includes(':'));
  if (openings.length === 0) return [];
  const hashes = new Set(markers.map(({ hash }) => hash));
  const tokens = tokenise(text).filter(({ shape }) => shape !== 'mark');
  const terms = tokens.flatMap((token, place) => extractTokenTerms(token).map((term) => ({ ...token, term, place })));
  const clauses = Array.from(text.matchAll(CLAUSE), ({ 0: raw, index }) => ({ start: index, end: index + raw.length }));

  const findConfirmedSpan = (first: number, last: number): Span | undefined => {
    for (const { start } of tokens.slice(Math.max(0, first - REACH.before), first + 1)) {
      for (const { end } of tokens.slice(last, last + REACH.after)) {
        const wording = text.slice(start, end);
        const digests = [digestWording(wording), digestTurn(wording), digestTurn(`${wording}.`)];
        if (digests.some((digest) => hashes.has(digest))) return { start, end };
      }
    }
    return undefined;
  };

  return [...new Set(openings.map(({ words }) => words))].flatMap((length) =>
    terms.flatMap((first, index) => {
      const run = terms.slice(index, index + length);
      const hash = sha256(run.map(({ term }) => term).join(' '));
      const last = run[length - 1];
      if (!last || !hashes.has(hash)) return [];
      const start = clauses.find((clause) => clause.end > first.start)?.start ?? first.start;
      const end = clauses.find((clause) => clause.end >= last.end)?.end ?? last.end;
      const isAlone = (terms[index - 1]?.end ?? 0) <= start && (terms[index + length]?.start ?? end) >= end;
      const isDistinctive = length === MAX_OPENING_TERMS || (isAlone && STATES_RULE.test(text.slice(start, end)));
      const span = findConfirmedSpan(first.place, last.place) ?? (isDistinctive ? { start, end } : undefined);
      return span ? { ...span, hash } : [];
    }),
  );
}
