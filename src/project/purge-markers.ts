import { speakerOf, type Turn } from '../memory/turns';
import type { Database } from '../store/database';
import { deletePurgeMarkers, type PurgeMarker, purgeMarkers } from '../store/purges';
import { sha256 } from '../text/digest';
import { squeezed, termsOfToken } from '../text/terms';
import { tokenise } from '../text/tokens';

const PHRASE_TERMS = { min: 2, max: 5 };

type Said = Pick<Turn, 'kind' | 'text' | 'at' | 'promptId'>;

function termSequence(text: string): string[] {
  return tokenise(text).flatMap(termsOfToken);
}

function turnDigests({ text, promptId }: Said): { anywhere: string; atPrompt: string } {
  const bare = text.replace(/\s+/g, '');
  return { anywhere: sha256(bare), atPrompt: sha256(`${promptId ?? ''}\n${bare}`) };
}

function openingOf(phrase: string): string[] {
  return termSequence(phrase).slice(0, PHRASE_TERMS.max);
}

function wordingDigest(text: string): string {
  return sha256(`wording ${squeezed(text)}`);
}

/** Whether a fact in just these words was purged. */
export function isPurgedWording(db: Database, text: string): boolean {
  const hashes = purgeMarkers(db).map(({ hash }) => hash);
  return hashes.length > 0 && hashes.includes(wordingDigest(text));
}

/** Once the user has said a purged fact anew, the agent may speak of it again. */
export function liftMarkers(db: Database, text: string): void {
  if (isPurgedWording(db, text)) deletePurgeMarkers(db, [wordingDigest(text), sha256(openingOf(text).join(' '))]);
}

export function markersFor(turns: Said[], phrases: string[], at: string): PurgeMarker[] {
  const wholeTurns = turns.flatMap((turn) => {
    const { anywhere, atPrompt } = turnDigests(turn);
    return turn.promptId ? [anywhere, atPrompt] : [anywhere];
  });
  const openings = phrases.map(openingOf).filter((terms) => terms.length >= PHRASE_TERMS.min);
  return [
    ...[...wholeTurns, ...phrases.map(wordingDigest)].map((hash) => ({ hash, words: 0, at })),
    ...openings.map((terms) => ({ hash: sha256(terms.join(' ')), words: terms.length, at })),
  ];
}

/** Purged text is not read in again, and the agent cannot bring it back. The user can, by saying it anew. */
export function isPurged(db: Database, turn: Said): boolean {
  const markers = purgeMarkers(db);
  if (markers.length === 0) return false;
  const { anywhere, atPrompt } = turnDigests(turn);
  if (markers.some(({ hash }) => hash === atPrompt)) return true;

  const binding = markers.filter((marker) => speakerOf(turn.kind) === 'agent' || turn.at <= marker.at);
  const hashes = new Set(binding.map(({ hash }) => hash));
  const lengths = new Set(binding.map(({ words }) => words).filter(Boolean));
  const terms = lengths.size > 0 ? termSequence(turn.text) : [];
  const startsPhrase = (start: number) =>
    [...lengths].some((length) => hashes.has(sha256(terms.slice(start, start + length).join(' '))));
  return hashes.has(anywhere) || terms.some((_, start) => startsPhrase(start));
}
