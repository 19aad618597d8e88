import { basename } from 'node:path';
import type { MemoryEvent } from '../../facts/events';
import type { Addition } from '../../facts/history/merge';
import { createLogOrderKeeper } from '../../facts/history/order';
import { findMarkersOf, isPurged, isStatedAnew, removePurgedText } from '../../facts/privacy/purge-markers';
import { isStanding, markScripted, unmarkScripted } from '../../facts/tables/authorship';
import {
  allAdditions,
  allEvents,
  eventsAbout,
  eventsOfChange,
  hasEvents,
  restoreEvents,
} from '../../facts/tables/events';
import { type LoggedNote, logNote, markRead } from '../../facts/tables/notes';
import { listPurgeMarkers, type PurgeMarker } from '../../facts/tables/purges';
import { saveRestoration } from '../../facts/tables/restorations';
import { resetSharing } from '../../facts/tables/sharing';
import { rewriteWorklist, saveWorklist, worklistById } from '../../facts/tables/worklists';
import { ERASED_MARK } from '../../lib/text/wordings';
import { saveProjectName } from '../../store/meta';
import { saveEarlierBranch } from '../../store/session-branches';
import { saveEdit, savePastSession, savePlanFile } from '../../store/sessions';
import {
  countTurns,
  findTurnsWithSameText,
  insertTurn,
  saveHighlights,
  saveSighting,
  turnByKey,
  turnKeyByRowId,
} from '../../store/turns';
import { nameOf, type Project } from '../../workspace/open';
import { setRefinementState } from '../model/queue';
import { applyImportedPurges, type ExportContents, liftRestatedMarkers } from '../purge/imported';
import { holdsPurgedWords, identifyEvent, isMoreErased, stripEvent } from '../purge/purged-events';
import { ConcurrentFacts } from './concurrent-facts';
import type { ExportLine } from './export-schema';
import { LocalIds } from './local-ids';
import { upholdLocks } from './locks';
import type { Tally } from './tally';

const FIRST_FORMAT_WITH_CLOCKS = 3;

type TurnLine = Extract<ExportLine, { record: 'turn' }>;
type EarlierEvents = Extract<ExportLine, { record: 'event' }>['earlier'];

/** What the earlier lines of a log have left, for replaying only its later ones. Both stores must know the same purges. */
export interface Resumption {
  renamed: [theirs: string, ours: string][];
  /** This store's facts that those lines did not list. */
  unlisted: Addition[];
  purges: string[];
}

/** Replays one export into the store, leaving out what the store has. Call `store` and then `finish` inside a write. */
export class Restorer {
  readonly ids: LocalIds;
  /** Turns and facts that were purged here. */
  private readonly purged = new Set<string>();
  private readonly contents: ExportContents = {
    markers: [],
    factIds: new Set(),
    turns: new Map(),
    events: new Set(),
    erasedCopies: [],
  };
  /** The times of the purges that the exporting store has applied. */
  private appliedPurges: Set<string>;
  /** Events that were left out as purged. They come in after all if the file goes on to state their fact anew. */
  private readonly withheld: MemoryEvent[] = [];
  private readonly restated = new Set<string>();
  /** How often the file has had an event of each change, subject and type. */
  private readonly eventCounts = new Map<string, number>();
  /** In a resumed log: its later events, and the ids of the facts that its earlier lines did not list. */
  private readonly newEvents: MemoryEvent[] = [];
  private readonly unlistedIds: Set<string> | undefined;
  private readonly concurrentFacts: ConcurrentFacts;
  private readonly placeEvent: (event: MemoryEvent) => MemoryEvent;

  constructor(
    private readonly project: Project,
    private readonly tally: Tally,
    format: number,
    private readonly resumption?: Resumption,
  ) {
    this.ids = new LocalIds(project.db, resumption?.renamed);
    this.appliedPurges = new Set(resumption?.purges);
    this.unlistedIds = resumption && new Set(resumption.unlisted.map(({ subject }) => subject));
    this.concurrentFacts = new ConcurrentFacts(resumption?.unlisted ?? allAdditions(project.db));
    this.placeEvent = format < FIRST_FORMAT_WITH_CLOCKS ? createLogOrderKeeper() : (event) => event;
  }

  store(line: ExportLine): void {
    const { project } = this;
    const { db } = project;
    if (line.record === 'turn') this.storeTurn(line);
    else if (line.record === 'event') {
      const { record: _, earlier, ...event } = line;
      this.storeEvent(this.placeEvent(event as MemoryEvent), earlier);
    } else if (line.record === 'session') savePastSession(db, line);
    else if (line.record === 'note') this.storeNote(line);
    else if (line.record === 'reading') markRead(db, { ...line, turnKey: this.ids.translate(line.turnKey) });
    else if (line.record === 'edit') saveEdit(db, line.sessionId, line.path, line.at);
    else if (line.record === 'branch') saveEarlierBranch(db, line);
    else if (line.record === 'plan-file') savePlanFile(db, line.sessionId, line.path);
    else if (line.record === 'worklist') this.storeWorklist(line);
    else if (line.record === 'restoration') saveRestoration(db, { ...line, facts: line.facts.map(this.ids.translate) });
    else if (line.record === 'purge') this.contents.markers.push(line);
    else {
      this.appliedPurges = new Set(line.purges);
      if (line.name && countTurns(db) === 0 && nameOf(project) === basename(project.root))
        saveProjectName(db, line.name);
    }
  }

  /** Applies what can be judged only once the whole export is known. */
  finish(): void {
    const { db } = this.project;
    if (this.resumption) {
      if (this.newEvents.length === 0) return;
      liftRestatedMarkers(db, this.newEvents);
      const subjects = new Set(this.newEvents.map(({ subject }) => subject));
      upholdLocks(
        db,
        [...subjects].flatMap((subject) => eventsAbout(db, subject)),
      );
    } else {
      applyImportedPurges(this.project, this.contents, this.tally.erased);
      upholdLocks(db, [...allEvents(db)]);
    }
    resetSharing(db);
  }

  /** Whether the lines so far have listed the fact that has this id here. */
  hasListed(id: string): boolean {
    return this.contents.factIds.has(id);
  }

  /** Whether an earlier line, of this file or of the log that it resumes, stands for this event of the store. */
  private readonly isMatched = (local: MemoryEvent): boolean =>
    this.eventCounts.has(identifyEvent(local)) ||
    (local.type === 'added' && this.unlistedIds?.has(local.subject) === false);

  /** The markers of the purges that the exporting store did not know of. */
  private listUnappliedMarkers(): PurgeMarker[] {
    return listPurgeMarkers(this.project.db).filter(({ at }) => !this.appliedPurges.has(at));
  }

  private storeTurn(turn: TurnLine): void {
    const { db } = this.project;
    const known = turnByKey(db, turn.key)?.key ?? this.findSameTurn(turn);
    this.contents.turns.set(known ?? turn.key, turn.text.includes(ERASED_MARK) ? turn.text : undefined);
    const text = known ? turn.text : removePurgedText(db, turn);
    if (known) {
      if (known !== turn.key) this.ids.renamed.set(turn.key, known);
      if (!turn.scripted && !isStanding(db, known)) {
        unmarkScripted(db, known);
        saveHighlights(db, { ...turn, key: known });
      }
      this.tally.skip('known');
    } else if (!text) {
      if (!removePurgedText(db, turn, this.listUnappliedMarkers())) this.purged.add(turn.key);
      this.tally.skip('purged');
    } else {
      insertTurn(db, { ...turn, text });
      if (turn.scripted) markScripted(db, turn.key);
      setRefinementState(db, turn.key, 'held');
      this.tally.addTurn(turn);
    }
    if (turn.rowId) saveSighting(db, turn.rowId, known ?? turn.key);
  }

  private storeNote(note: LoggedNote): void {
    const { db } = this.project;
    const { turnKey, factId, text, at } = note;
    const isErased = [turnKey, factId].some((name) => name && this.purged.has(name));
    if (isErased || isPurged(db, { kind: 'reply', text, at, promptId: null })) return;
    logNote(
      db,
      { ...note, turnKey: turnKey && this.ids.translate(turnKey), factId: factId && this.ids.translate(factId) },
      false,
    );
  }

  /** Of two copies of a list, the one that was changed last stays. */
  private storeWorklist({ record: _, ...list }: Extract<ExportLine, { record: 'worklist' }>): void {
    const { db } = this.project;
    if (list.updatedAt <= (worklistById(db, list.id)?.updatedAt ?? '')) return;
    const items = list.items.map((item) =>
      this.purged.has(item.id) ? { id: item.id, seen: {} } : { ...item, id: this.ids.translate(item.id) },
    );
    const cutPurged = (text: string) =>
      text && (removePurgedText(db, { kind: 'reply', text, at: list.writtenAt, promptId: null }) || ERASED_MARK);
    saveWorklist(db, rewriteWorklist({ ...list, items }, cutPurged));
  }

  /** A hook and a transcript give one turn different keys. */
  private findSameTurn(turn: TurnLine): string | undefined {
    const { db } = this.project;
    const sighted = turn.rowId && turnKeyByRowId(db, turn.rowId);
    if (sighted && turnByKey(db, sighted)) return sighted;
    if (!turn.sessionId) return undefined;
    const others = turn.sameTextKeys?.map(this.ids.translate) ?? [];
    return findTurnsWithSameText(db, turn).find(
      ({ key, promptId }) => promptId === turn.promptId && !this.contents.turns.has(key) && !others.includes(key),
    )?.key;
  }

  private storeEvent(given: MemoryEvent, earlier?: EarlierEvents): void {
    const { db } = this.project;
    if (this.purged.has(given.subject)) this.admitIfStatedAnew(given);
    const markers = this.listUnappliedMarkers();
    const kept = this.applyPurges(given, markers);
    if (!kept) {
      this.contents.events.add(identifyEvent(this.ids.translateEvent(given)));
      if (given.type === 'added') this.contents.factIds.add(this.ids.translate(given.subject));
      this.withheld.push(given);
      return;
    }
    if (this.resumption && earlier?.inLog) this.ids.markAssigned(given.subject);
    if (given.type === 'added' || given.type === 'raised') this.ids.assign(given, this.isMatched);
    const event = this.ids.translateEvent(kept);
    const { change, subject, type } = event;
    const eventKey = identifyEvent(event);
    this.contents.events.add(eventKey);
    const count = (earlier?.inChange ?? this.eventCounts.get(eventKey) ?? 0) + 1;
    this.eventCounts.set(eventKey, count);
    if (type === 'added') this.contents.factIds.add(subject);
    if (this.resumption) this.newEvents.push(event);
    const alike = eventsOfChange(db, change).filter((other) => other.subject === subject && other.type === type);
    const [stored] = alike;
    if (stored && alike.length === 1 && count === 1 && isMoreErased(event, stored))
      this.contents.erasedCopies.push(event);
    if (alike.length >= count) return;
    const mergeEvents = event.type === 'added' ? this.concurrentFacts.planEventsFor(event, this.contents.factIds) : [];
    restoreEvents(db, [event, ...mergeEvents.filter((link) => link.type === 'merged' || !hasEvents(db, link.subject))]);
    if (event.type === 'added' && event.source.speaker === 'user') this.tally.factIds.add(subject);
  }

  /** The user states a fact anew by repeating it, or by adding one that is then merged with it. */
  private admitIfStatedAnew(later: MemoryEvent): void {
    const { db } = this.project;
    const addition = this.withheld.find(({ type, subject }) => type === 'added' && subject === later.subject);
    if (addition?.type !== 'added') return;
    const markers = findMarkersOf(addition.statement.text, listPurgeMarkers(db));
    const statements = later.type === 'merged' ? eventsAbout(db, this.ids.translate(later.with)) : [later];
    if (markers.length === 0 || !statements.some((event) => isStatedAnew(event, markers))) return;
    this.restated.add(later.subject);
    this.purged.delete(later.subject);
    for (const event of this.withheld.splice(0)) {
      if (event.type === 'raised') this.purged.delete(event.subject);
      this.storeEvent(event);
    }
  }

  /** The event without the words that were purged here, or undefined to leave it out. What a purged turn did to other facts stays. */
  private applyPurges(event: MemoryEvent, markers: PurgeMarker[]): MemoryEvent | undefined {
    const { db } = this.project;
    const { type, subject } = event;
    const isByPurgedFact = 'by' in event && this.purged.has(event.by ?? '');
    if (this.restated.has(subject)) return isByPurgedFact ? undefined : event;
    const isOfErasedTurn = this.purged.has(event.turn ?? event.change);
    if (type === 'added' && !this.purged.has(subject) && (isOfErasedTurn || holdsPurgedWords(db, event, markers))) {
      this.purged.add(subject);
      this.tally.skip('purged');
    }
    if (event.type === 'raised' && event.facts.some((id) => this.purged.has(id))) this.purged.add(subject);
    return this.purged.has(subject) || isByPurgedFact ? undefined : stripEvent(db, event, markers, isOfErasedTurn);
  }
}
