// Purged words are recognised by their digests, so that no transcript, export or agent can bring them back.

import type { Span } from '../../lib/secrets/span';
import { sha256 } from '../../lib/text/digest';
import { fingerprint } from '../../lib/text/hash';
import { cutSpans, ERASED_MARK, endsSentence, findWords, joinWords, type Word } from '../../lib/text/wordings';
import type { Database } from '../../store/database';
import { speakerOf, type Turn } from '../../store/turn';
import { listWordings, type MemoryEvent, rewriteWords } from '../events';
import { deletePurgeMarkers, listPurgeMarkers, type PurgeMarker } from '../tables/purges';
import { digestTurn, digestWording, findOldOpenings } from './purge-digests';

const MAX_MARKED_WORDS = 100;
// A shorter turn, such as "yes", is known by its prompt's id as well as its text.
const MIN_UNIQUE_CHARACTERS = 12;

type Said = Pick<Turn, 'kind' | 'text' | 'at' | 'promptId'>;
/** A string is cut wherever it stands. A sentence is cut from the user's words only where it ends a sentence. */
type MarkerType = 'sentence' | 'string';
type PurgedSpan = Span & { hash: string };

/** What a purge erases. */
interface Erased {
  turns: { turn: Turn }[];
  wordings: string[];
  sentences: string[];
  strings: string[];
}

export function makePurgeMarkers({ turns, wordings, sentences, strings }: Erased, at: string): PurgeMarker[] {
  const wholeTurns = turns.flatMap(({ turn: { text, promptId } }) => [
    ...(promptId ? [digestTurn(text, promptId)] : []),
    ...(!promptId || text.length >= MIN_UNIQUE_CHARACTERS ? [digestTurn(text)] : []),
  ]);
  const makeMarker = (sort: MarkerType) => (text: string) => {
    const words = findWords(text).slice(0, MAX_MARKED_WORDS);
    return { hash: `${sort}:${hashToOneCharacter(words[0])}:${sha256(joinWords(words))}`, words: words.length, at };
  };
  return [
    ...[digestPurge(at), ...wholeTurns, ...wordings.map(digestWording)].map((hash) => ({ hash, words: 0, at })),
    ...sentences.map(makeMarker('sentence')),
    ...strings.map(makeMarker('string')),
  ];
}

/** A cheap filter that saves computing SHA-256 at most words of a text, and reveals almost nothing of the word. */
function hashToOneCharacter(first: Word | undefined): string {
  return fingerprint(first?.word ?? '').slice(-1);
}

/** A turn's text without the purged words. They stay only if the user says them again after the purge. */
export function removePurgedText(
  db: Database,
  { kind, text, at, promptId }: Said,
  markers = listPurgeMarkers(db),
): string {
  if (markers.length === 0) return text;
  const atPrompt = digestTurn(text, promptId ?? '');
  if (markers.some(({ hash }) => hash === atPrompt)) return '';

  const isAgent = speakerOf(kind) === 'agent';
  const applicable = markers.filter((marker) => isAgent || at <= marker.at);
  const anywhere = digestTurn(text);
  if (applicable.some(({ hash }) => hash === anywhere)) return '';
  const spans = findPurgedSpans(text, applicable).filter(
    (span) => isAgent || isStringMarker(span) || endsSentence(text, span),
  );
  return cutSpans(text, spans);
}

/** Removes purged words from an event of an export that was made before the purge. */
export function removePurgedFromEvent(db: Database, event: MemoryEvent, markers: PurgeMarker[]): MemoryEvent {
  const said = { kind: 'prompt', at: event.at, promptId: null } as const;
  return rewriteWords(event, (text) => text && (removePurgedText(db, { ...said, text }, markers) || ERASED_MARK));
}

/** Whether any of a text was purged. Notes, tasks and facts are kept whole or not at all. */
export function isPurged(db: Database, said: Said, markers = listPurgeMarkers(db)): boolean {
  const wasPurgedSince = ({ hash, at }: PurgeMarker) => said.at <= at && hash === digestWording(said.text);
  return removePurgedText(db, said, markers) !== said.text || markers.some(wasPurgedSince);
}

/** Whether a fact in just these words was purged. */
export function isPurgedWording(db: Database, text: string): boolean {
  const hashes = listPurgeMarkers(db).map(({ hash }) => hash);
  return hashes.length > 0 && hashes.includes(digestWording(text));
}

/** The markers that a fact's text matches, as a whole or in part. */
export function findMarkersOf(text: string, markers: PurgeMarker[]): PurgeMarker[] {
  const spans = findPurgedSpans(text, markers).filter((span) => isStringMarker(span) || endsSentence(text, span));
  const hashes = [digestWording(text), ...spans.map(({ hash }) => hash)];
  return markers.filter(({ hash }) => hashes.includes(hash));
}

export function isStringMarker({ hash }: { hash: string }): boolean {
  return hash.startsWith('string:');
}

/** Whether the user stated a fact after the purge that left its `markers`, with every purged string that it holds. */
export function isStatedAnew(event: MemoryEvent, markers: PurgeMarker[]): boolean {
  if ((event.type !== 'added' && event.type !== 'repeated') || event.source.speaker !== 'user') return false;
  const said = findMarkersOf(listWordings(event).join('\n'), markers);
  return markers.every((marker) => marker.at < event.at && (!isStringMarker(marker) || said.includes(marker)));
}

/** Once the user has said purged words anew, the agent may speak of them again. */
export function liftPurgeMarkers(db: Database, text: string, at: string): void {
  const earlier = listPurgeMarkers(db).filter((marker) => marker.at <= at);
  const lifted = findPurgedSpans(text, earlier).map(({ hash }) => hash);
  if (lifted.length > 0) deletePurgeMarkers(db, lifted);
}

/** The times of the purges that this store has applied. Formats 1 and 2 only saved imported ones, and left no such marker. */
export function listAppliedPurges(db: Database): string[] {
  return listPurgeMarkers(db)
    .flatMap(({ hash, at }) => (hash === digestPurge(at) ? at : []))
    .sort();
}

/** Marks the purge itself. Its other markers can be lifted, or be given the time of a later purge. */
function digestPurge(at: string): string {
  return sha256(`purge ${at}`);
}

export function findPurgedSpans(text: string, markers: PurgeMarker[]): PurgedSpan[] {
  const byHint = new Map<string, PurgeMarker[]>();
  for (const marker of markers) {
    const hint = marker.hash.split(':')[1];
    if (hint) byHint.set(hint, [...(byHint.get(hint) ?? []), marker]);
  }
  const words = byHint.size > 0 ? findWords(text) : [];
  const found = words.flatMap((first, index) =>
    (byHint.get(hashToOneCharacter(first)) ?? []).flatMap(({ hash, words: length }) => {
      const run = words.slice(index, index + length);
      return hash.endsWith(sha256(joinWords(run))) ? { hash, start: first.start, end: run.at(-1)?.end ?? 0 } : [];
    }),
  );
  return [...found, ...findOldOpenings(text, markers)];
}
