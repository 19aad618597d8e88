import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { wordingsOf } from '../memory/events';
import type { Fact } from '../memory/facts';
import { foldFact } from '../memory/fold';
import { speakerOf, type Turn } from '../memory/turns';
import type { Database } from '../store/database';
import { eventsAbout, eventsOfTurn, rebuildViews } from '../store/events';
import { factById, listFacts } from '../store/facts';
import { eraseNote, loggedNotes } from '../store/notes';
import { deletePass, passesOf } from '../store/passes';
import { eraseEdits, eraseEventsAbout, eraseQuotesOf, eraseTurn, savePurgeMarker, scrub } from '../store/purges';
import { reindexTurns } from '../store/search';
import { allEdits } from '../store/sessions';
import { resetSharing } from '../store/sharing';
import { allTurns } from '../store/turns';
import { coverage, shared, squeezed, termsOf } from '../text/terms';
import { takeBackStopped } from './distill/passes';
import { namesIn } from './files';
import { bareId, requireFact } from './find';
import { takeInWaiting } from './intake';
import { nameInMemory } from './locate';
import type { Project } from './open';
import { eraseFiles, type FilesHolding, filesHolding } from './purge-files';
import { markersFor } from './purge-markers';
import { DAMAGED_PREFIX } from './repair';
import { waitingFolders } from './waiting';

const MIN_PHRASE_CHARACTERS = 12;
const MIN_RARE_TERM_CHARACTERS = 5;

export interface PurgePlan {
  /** The fact, then the others that hold words of the same turns. */
  facts: Fact[];
  /** The user's turns that it came from, and the replies and summaries that repeated it. */
  turns: Turn[];
  /** Every wording that the fact has had. */
  phrases: string[];
  /** Terms that only its turns brought in. */
  rare: string[];
  /** Facts whose adding was undone, so that only the log still holds their words. */
  undone: string[];
  files: FilesHolding;
}

export function planPurge(project: Project, id: string): PurgePlan {
  const { db } = project;
  // A fact that was undone is in no list, and its words are still in the log.
  const fact = factById(db, bareId(id)) ?? foldFact(eventsAbout(db, bareId(id))) ?? requireFact(project, id);
  const events = eventsAbout(db, fact.id).filter(({ type }) =>
    ['added', 'repeated', 'edited', 'reworded'].includes(type),
  );
  const phrases = [...new Set(events.flatMap(wordingsOf))];
  const repeats = repeaterOf(phrases);

  const origins = new Set(events.map(({ change, turn }) => turn ?? change));
  const own: Turn[] = [];
  for (const turn of allTurns(db)) {
    if (origins.has(turn.key) || (speakerOf(turn.kind) === 'user' && repeats(turn.text))) own.push(turn);
  }
  const { echoes, rare } = echoesOf(db, fact, own, phrases);
  const siblings = own
    .flatMap(({ key }) => eventsOfTurn(db, key))
    .filter(({ type }) => type === 'added')
    .map(({ subject }) => subject);
  const isEcho = (other: Fact) =>
    repeats(`${other.text}\n${other.quote}`) ||
    (other.source.speaker === 'agent' && shared(rare, termsOf(other.text)).length > 0);
  const others = listFacts(db, { all: true }).filter(
    (other) => other.id !== fact.id && (siblings.includes(other.id) || isEcho(other)),
  );
  const facts = [fact, ...others];
  return {
    facts,
    turns: [...own, ...echoes],
    phrases,
    rare,
    undone: siblings.filter((sibling) => !facts.some(({ id }) => id === sibling)),
    files: filesHolding(project, facts, repeaterOf([...phrases, ...facts.map(({ text }) => text)])),
  };
}

function repeaterOf(phrases: string[]): (text: string) => boolean {
  const bare = phrases.map(squeezed).filter((phrase) => phrase.length >= MIN_PHRASE_CHARACTERS);
  return (text) => {
    const letters = squeezed(text);
    return bare.some((phrase) => letters.includes(phrase));
  };
}

/** The agent's turns that have the fact's wording, most of its terms, or a word that only its turns brought in. */
function echoesOf(db: Database, fact: Fact, own: Turn[], phrases: string[]): { echoes: Turn[]; rare: string[] } {
  const repeats = repeaterOf(phrases);
  const keys = new Set(own.map(({ key }) => key));
  const termSets = phrases.map(termsOf);
  let rare = [...new Set(termSets.flat())].filter((term) => term.length >= MIN_RARE_TERM_CHARACTERS);
  const [since = ''] = [fact.source.at, ...own.map(({ at }) => at)].sort();
  // An earlier session may have the same terms by chance, and cannot have had them from this fact.
  const couldKnow = (turn: Turn) => turn.at >= since || own.some(({ sessionId }) => sessionId === turn.sessionId);
  const suspects: { turn: Turn; terms: string[] }[] = [];
  for (const turn of allTurns(db)) {
    if (keys.has(turn.key)) continue;
    const terms = shared(termsOf(turn.text), termSets.flat());
    const isAgent = speakerOf(turn.kind) === 'agent';
    if (!isAgent || turn.at < since) rare = rare.filter((term) => !terms.includes(term));
    if (isAgent && (terms.length > 0 || repeats(turn.text))) suspects.push({ turn, terms });
  }
  const isEcho = ({ turn, terms }: (typeof suspects)[number]) =>
    repeats(turn.text) ||
    shared(rare, terms).length > 0 ||
    (couldKnow(turn) && termSets.some((wording) => wording.length > 1 && coverage(wording, terms) >= 0.75)) ||
    own.some(({ promptId }) => promptId !== null && promptId === turn.promptId);
  return { echoes: suspects.filter(isEcho).map(({ turn }) => turn), rare };
}

function eraseNotes(db: Database, { phrases, facts, turns, rare }: PurgePlan): void {
  const repeats = repeaterOf(phrases);
  const erased = new Set<string | null>([...facts.map(({ id }) => id), ...turns.map(({ key }) => key)]);
  for (const { key, turnKey, factId, replaces, text } of loggedNotes(db)) {
    const isOfErased = [turnKey, factId, replaces].some((name) => erased.has(name));
    if (isOfErased || repeats(text) || shared(rare, termsOf(text)).length > 0) eraseNote(db, key);
  }
}

/** What `forge distill --undo` goes by are copies of whole files, in which a skill may have reworded the fact. */
function erasePasses(db: Database, { phrases, facts, rare }: PurgePlan): void {
  const repeats = repeaterOf([...phrases, ...facts.map(({ text }) => text)]);
  for (const { seq, changes } of passesOf(db)) {
    const files = changes.flatMap(({ before, after }) => [before, after]);
    const texts = files.map((file) => (file?.type === 'file' ? Buffer.from(file.bytes, 'latin1').toString() : ''));
    if (texts.some((text) => repeats(text) || shared(rare, termsOf(text)).length > 0)) deletePass(db, seq);
  }
}

export interface PurgeResult extends PurgePlan {
  /** Files in the memory's folder that may still hold it. */
  damagedFiles: string[];
  /** False if the file could not be rewritten, or a reader kept the write-ahead log from being emptied. */
  scrubbed: boolean;
}

/** The one exception to the append-only log. */
export function purge(project: Project, id: string): PurgeResult {
  const { db } = project;
  takeInWaiting(project);
  takeBackStopped(project);
  // Zeroes what is deleted, in case the process dies before the file is rewritten.
  db.exec('PRAGMA secure_delete = ON');
  const plan = db.write(() => {
    const planned = planPurge(project, id);
    for (const marker of markersFor(planned.turns, planned.phrases, new Date().toISOString()))
      savePurgeMarker(db, marker);
    for (const subject of [...planned.facts.map((fact) => fact.id), ...planned.undone]) eraseEventsAbout(db, subject);
    for (const { key } of planned.turns) {
      eraseTurn(db, key);
      eraseQuotesOf(db, key);
    }
    for (const { path } of allEdits(db)) if (shared(planned.rare, termsOf(path)).length > 0) eraseEdits(db, path);
    eraseNotes(db, planned);
    erasePasses(db, planned);
    resetSharing(db);
    // Before the commit: with its fact gone, a file that a stopped purge had left would be nobody's.
    eraseFiles(project, planned.files.own);
    rebuildViews(db);
    reindexTurns(db);
    return planned;
  });
  // A hook that was killed while writing leaves such a file.
  for (const folder of waitingFolders(project)) {
    for (const name of namesIn(folder)) if (name.endsWith('.tmp')) rmSync(join(folder, name), { force: true });
  }
  const damagedFiles = namesIn(project.folder).filter((name) => name.startsWith(DAMAGED_PREFIX));
  return { ...plan, damagedFiles: damagedFiles.map((name) => nameInMemory(project, name)), scrubbed: scrub(db) };
}
