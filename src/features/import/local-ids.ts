import { FILE_CHANGE, type MemoryEvent } from '../../facts/events';
import type { Addition } from '../../facts/history/merge';
import { findUnusedId } from '../../facts/ids';
import { eventsAbout, eventsOfChange } from '../../facts/tables/events';
import { REDACTED } from '../../lib/secrets/span';
import { shortId } from '../../lib/text/hash';
import { ERASED_MARK } from '../../lib/text/wordings';
import type { Database } from '../../store/database';
import { identifyEvent } from '../purge/purged-events';

/** Translates an export's keys and ids into this store's. */
export class LocalIds {
  /** This store's key or id for each turn, fact or tension that has another in the export. */
  readonly renamed: Map<string, string>;
  private readonly assigned = new Set<string>();

  constructor(
    private readonly db: Database,
    renamed: [theirs: string, ours: string][] = [],
  ) {
    this.renamed = new Map(renamed);
  }

  readonly translate = (name: string): string => this.renamed.get(name) ?? name;

  /** For a fact or tension that got its id when earlier lines of the log were replayed. */
  markAssigned(subject: string): void {
    this.assigned.add(subject);
  }

  /**
   * Chooses this store's id for an imported fact or tension. The same file gets the same id every time.
   * `isTaken` says whether an earlier line of the file has been matched to that event of this store.
   */
  assign(event: Extract<MemoryEvent, { type: 'added' | 'raised' }>, isTaken: (local: MemoryEvent) => boolean): void {
    const { db } = this;
    // A fact is added a second time when its first turn is withdrawn.
    if (this.assigned.has(event.subject)) return;
    this.assigned.add(event.subject);
    const own = this.translateEvent(event);
    const describeContent = (other: MemoryEvent) =>
      other.type === 'added' ? other.statement.text : other.type === 'raised' ? other.facts.join() : undefined;
    // A purge or a redaction in either store may have cut the text by which a fact is recognised.
    const isCutCopy = (other: MemoryEvent) =>
      identifyEvent(other) === identifyEvent(own) &&
      [other, own].some((copy) => [ERASED_MARK, REDACTED].some((mark) => describeContent(copy)?.includes(mark)));
    const sameEvents = eventsOfChange(db, own.change).filter(
      (other) => describeContent(other) === describeContent(own) || isCutCopy(other),
    );
    let id = sameEvents.map(({ subject }) => subject).find((subject) => !isTaken({ ...own, subject }));
    // Two stores that each raise a tension between the same facts may give it the same id, and it is one tension.
    const isSameTension = (other: MemoryEvent) =>
      other.type === 'raised' && describeContent(other) === describeContent(own);
    if (event.type === 'added') id ??= this.findSharedId(event);
    else if (eventsAbout(db, event.subject).some(isSameTension)) id ??= event.subject;
    id ??= findUnusedId(db, (attempt) => (attempt === 0 ? event.subject : shortId(`${event.subject} ${attempt}`)));
    if (id !== event.subject) this.renamed.set(event.subject, id);
  }

  /** A clone takes a shared fact in from its file under its author's id, so both stores mean the same fact by it. */
  private findSharedId(event: Addition): string | undefined {
    const history = eventsAbout(this.db, event.subject);
    const isFromFile = ({ type, change }: MemoryEvent) => type === 'added' && change.startsWith(FILE_CHANGE);
    const isSame = history.some(isFromFile) || (isFromFile(event) && history.some(({ type }) => type === 'shared'));
    return isSame ? event.subject : undefined;
  }

  translateEvent(event: MemoryEvent): MemoryEvent {
    const own = { ...event, change: this.translate(event.change), subject: this.translate(event.subject) };
    if (own.turn) own.turn = this.translate(own.turn);
    if (own.type === 'raised') return { ...own, facts: [this.translate(own.facts[0]), this.translate(own.facts[1])] };
    if (own.type === 'merged') return { ...own, with: this.translate(own.with) };
    if (own.type === 'kept' && own.over) return { ...own, over: this.translate(own.over) };
    return 'by' in own && own.by ? { ...own, by: this.translate(own.by) } : own;
  }
}
