// Repeats in this store the purges that another store made. Its markers hold no words, so what they name is looked up here.
import { listWordings, type MemoryEvent } from '../../facts/events';
import type { Fact } from '../../facts/facts';
import { digestTurn } from '../../facts/privacy/purge-digests';
import {
  findMarkersOf,
  findPurgedSpans,
  isStatedAnew,
  isStringMarker,
  liftPurgeMarkers,
  makePurgeMarkers,
} from '../../facts/privacy/purge-markers';
import { idsOfFact } from '../../facts/tables/aliases';
import { allEvents, eventsAbout, rebuildViews } from '../../facts/tables/events';
import { listPurgeMarkers, oweScrub, type PurgeMarker, savePurgeMarker } from '../../facts/tables/purges';
import { reviseEvents } from '../../facts/tables/revise-events';
import { cutSpans, makeWordingFinder } from '../../lib/text/wordings';
import type { Database } from '../../store/database';
import { allEdits } from '../../store/sessions';
import { speakerOf } from '../../store/turn';
import { allTurns, turnByKey } from '../../store/turns';
import type { Project } from '../../workspace/open';
import { findValuesIn } from './clues';
import { erasePlanned } from './erase';
import { listFactsInLog, listTexts, type PurgeTarget, planPurge, type TurnCut } from './plan';
import { holdsPurgedWords, identifyEvent, isMoreErased, stripEvent } from './purged-events';

/** What an export holds, under this store's keys and ids. Whatever it still holds, its purges have left. */
export interface ExportContents {
  markers: PurgeMarker[];
  factIds: Set<string>;
  /** For each turn's key, its text if a purge has shortened it. */
  turns: Map<string, string | undefined>;
  /** Each of its events, as `identifyEvent` names it. */
  events: Set<string>;
  /** Its events that this store has with more words. */
  erasedCopies: MemoryEvent[];
}

export interface ErasedByImport {
  facts: Set<string>;
  turns: Set<string>;
  /** How many events of other facts lost words. */
  events: number;
  /** Files that hold erased words and other people's work, so they stay. */
  filesLeft: Set<string>;
}

/** Saves the export's markers, and erases what the new ones name. Call inside a write. */
export function applyImportedPurges(project: Project, contents: ExportContents, erased: ErasedByImport): void {
  const { db } = project;
  const known = new Map(listPurgeMarkers(db).map(({ hash, at }) => [hash, at]));
  const added = contents.markers.filter(({ hash, at }) => at > (known.get(hash) ?? ''));
  for (const marker of added) savePurgeMarker(db, marker);
  liftRestatedMarkers(db);
  const unlifted = new Set(listPurgeMarkers(db).map(({ hash }) => hash));
  const markers = added.filter(({ hash }) => unlifted.has(hash));
  if (markers.length > 0) eraseMarked(project, contents, { added, markers }, erased);
  if (markers.length > 0 || contents.erasedCopies.length > 0) erased.events += eraseFromEvents(db, contents, markers);
  liftRestatedMarkers(db);
}

/** An event that the export holds becomes as it is there. The others lose what an import would keep out. */
function eraseFromEvents(db: Database, { events, erasedCopies }: ExportContents, markers: PurgeMarker[]): number {
  const copies = new Map(erasedCopies.map((event) => [identifyEvent(event), event]));
  db.exec('PRAGMA secure_delete = ON');
  const count = reviseEvents(db, (event) => {
    const copy = copies.get(identifyEvent(event));
    if (copy && isMoreErased(copy, event)) return copy;
    // A fact that is still here although its text is marked was stated anew.
    const isSpared =
      events.has(identifyEvent(event)) || (event.type === 'added' && holdsPurgedWords(db, event, markers));
    return isSpared ? event : stripEvent(db, event, markers);
  });
  if (count === 0) return 0;
  oweScrub(db);
  rebuildViews(db);
  return count;
}

/** `added` are the markers that are new to this store, and `markers` those of them that no restatement has lifted. */
function eraseMarked(
  project: Project,
  contents: ExportContents,
  { added, markers }: Record<'added' | 'markers', PurgeMarker[]>,
  erased: ErasedByImport,
): void {
  const { db } = project;
  const erase = (plan: Parameters<typeof erasePlanned>[1]) => {
    erasePlanned(project, plan);
    for (const { id } of plan.facts) erased.facts.add(id);
    for (const { turn } of plan.turns) erased.turns.add(turn.key);
    for (const path of plan.files.others) erased.filesLeft.add(path);
  };
  // A turn is recognised by the digest of its whole text, so this comes before anything is cut from it.
  const cuts = findTurnCuts(db, markers, contents);
  separateKeptFacts(db, added, contents);
  const factIds = new Set(listFactsInLog(db).flatMap((fact) => (isSpared(db, fact, added, contents) ? fact.id : [])));
  // The markers of one purge share its time.
  for (const at of new Set(markers.map((marker) => marker.at))) {
    const ofPurge = markers.filter((marker) => marker.at === at);
    for (const target of findTargets(db, ofPurge, factIds)) {
      const plan = planPurge(project, { ...target, spared: { factIds, after: at } }, false);
      erase(plan);
      for (const marker of makePurgeMarkers(plan, at)) if (plan.facts.length > 0) savePurgeMarker(db, marker);
    }
  }
  // A turn that the plans above have shortened is cut again only if more of it goes.
  const turns = cuts.filter(({ turn, rest }) => {
    const now = turnByKey(db, turn.key)?.text;
    return now && rest !== turn.text && (now === turn.text || rest.length < now.length);
  });
  if (turns.length > 0) erase({ facts: [], turns, cut: (text) => text, files: { own: [], others: [] } });
}

/** Stating a fact again lifts its markers in that store only, and an export may bring them back. */
export function liftRestatedMarkers(db: Database, among: Iterable<MemoryEvent> = allEvents(db)): void {
  const [firstPurge] = listPurgeMarkers(db)
    .map(({ at }) => at)
    .sort();
  if (!firstPurge) return;
  for (const event of [...among]) {
    const isStatement = 'source' in event && event.source.speaker === 'user' && event.at > firstPurge;
    if (isStatement) liftPurgeMarkers(db, listWordings(event).at(-1) ?? '', event.at);
  }
}

/** A fact that the purging store kept must not be erased along with one that it has been merged with here. */
function separateKeptFacts(db: Database, markers: PurgeMarker[], contents: ExportContents): void {
  const isMarked = (fact: Fact) => listTexts(db, fact).some((text) => findMarkersOf(text, markers).length > 0);
  const doomed = listFactsInLog(db).filter((fact) => isMarked(fact) && !isSpared(db, fact, markers, contents));
  const ids = new Set(doomed.flatMap(({ id }) => idsOfFact(db, id)));
  const linksKeptToOther = (event: MemoryEvent) =>
    event.type === 'merged' &&
    ids.has(event.subject) &&
    contents.factIds.has(event.subject) !== contents.factIds.has(event.with);
  if (reviseEvents(db, (event) => (linksKeptToOther(event) ? undefined : event)) > 0) rebuildViews(db);
}

function isSpared(db: Database, fact: Fact, markers: PurgeMarker[], { factIds }: ExportContents): boolean {
  const matching = listTexts(db, fact).flatMap((text) => findMarkersOf(text, markers));
  const events = eventsAbout(db, fact.id);
  const isHeld = events.every(({ type, subject }) => type !== 'added' || factIds.has(subject));
  // A restatement in other words counts only if those words were not purged in their turn.
  const isRestatement = (event: MemoryEvent) =>
    isStatedAnew(event, [...matching, ...listWordings(event).flatMap((text) => findMarkersOf(text, markers))]);
  return isHeld || (matching.length > 0 && events.some(isRestatement));
}

/** Each target is looked up after the one before it has been erased. */
function* findTargets(db: Database, markers: PurgeMarker[], spared: Set<string>): Generator<PurgeTarget> {
  const listFacts = () => listFactsInLog(db).filter(({ id }) => !spared.has(id));
  const wholeWordings = markers.filter(({ words }) => words === 0);
  const facts = listFacts().filter((fact) =>
    listTexts(db, fact).some((text) => findMarkersOf(text, wholeWordings).length > 0),
  );
  // Only the purge of a fact or a turn marks sentences. It also marks names, which this store may know from elsewhere.
  const isOfString = markers.every((marker) => marker.words === 0 || isStringMarker(marker));
  const strings = findMarkedStrings(db, markers.filter(isStringMarker));
  if (facts.length > 0 && !(isOfString && strings.length > 0)) yield { facts };
  for (const string of strings.filter((found) => isOfString || findValuesIn(found).length > 0)) {
    const find = makeWordingFinder([string]);
    yield { string, facts: listFacts().filter(({ text }) => find(text).length > 0) };
  }
}

function findMarkedStrings(db: Database, markers: PurgeMarker[]): string[] {
  if (markers.length === 0) return [];
  const found = new Map<string, string>();
  const search = (text: string) => {
    for (const { hash, start, end } of findPurgedSpans(text, markers)) found.set(hash, text.slice(start, end));
  };
  for (const { text } of allTurns(db)) search(text);
  for (const event of allEvents(db)) listWordings(event).forEach(search);
  for (const { path } of allEdits(db)) search(path);
  return [...found.values()];
}

/** Turns that the other store erased or shortened, and the agent's turns here that repeat a purged sentence. */
function findTurnCuts(db: Database, markers: PurgeMarker[], contents: ExportContents): TurnCut[] {
  const purgedAt = new Map(markers.map(({ hash, at }) => [hash, at]));
  const sentences = markers.filter((marker) => !isStringMarker(marker));
  return [...allTurns(db)].flatMap((turn) => {
    const { key, kind, text, promptId, at } = turn;
    const isMarked = promptId ? purgedAt.has(digestTurn(text, promptId)) : at <= (purgedAt.get(digestTurn(text)) ?? '');
    if (isMarked) return { turn, rest: contents.turns.has(key) ? (contents.turns.get(key) ?? text) : '' };
    if (contents.turns.has(key) || speakerOf(kind) !== 'agent') return [];
    return { turn, rest: cutSpans(text, findPurgedSpans(text, sentences)) };
  });
}
