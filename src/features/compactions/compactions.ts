import type { Fact } from '../../facts/facts';
import { foldFact } from '../../facts/history/fold';
import { historyOf } from '../../facts/tables/events';
import {
  compactedSessions,
  factsStatedIn,
  type Restoration,
  restorationsOf,
  summariesOf,
} from '../../facts/tables/restorations';
import { memoise } from '../../lib/text/memo';
import type { Database } from '../../store/database';
import { sessionById } from '../../store/sessions';
import type { Turn } from '../../store/turn';
import type { Project } from '../../workspace/open';
import { createSummaryMatcher } from './summary-match';

// A hook stores the summary just after the brief. A transcript dates it just before.
const SUMMARY_WINDOW_MS = 60_000;

export type NamedFact = Pick<Fact, 'id' | 'kind' | 'text'>;

export interface Compaction {
  sessionId: string;
  at: string;
  /** Forge's hook answered it. */
  live: boolean;
  /** Its summary is known. If not, nothing can be said of what it kept. */
  summarised: boolean;
  /** These two divide the facts that had been stated in the session, as they stood then. */
  kept: NamedFact[];
  dropped: NamedFact[];
  /** Every fact in the brief that followed it. */
  restored: NamedFact[];
}

/** One session's, or every session's, oldest first. */
export function listCompactions({ db }: Project, sessionId?: string): Compaction[] {
  return (sessionId === undefined ? compactedSessions(db) : [sessionId])
    .flatMap((id) => compactionsIn(db, id))
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

function compactionsIn(db: Database, sessionId: string): Compaction[] {
  const pairs = paired(restorationsOf(db, sessionId), summariesOf(db, sessionId));
  if (pairs.length === 0) return [];
  const stated = statedIn(db, sessionId);
  const history = memoise((id) => historyOf(db, id), Number.POSITIVE_INFINITY);
  const keptBy = createSummaryMatcher();
  const asOf = (at: string) => (id: string) => {
    const isForgotten = history(id).some(({ type }) => type === 'forgotten');
    return (!isForgotten && foldFact(history(id).filter((event) => event.type === 'added' || event.at <= at))) || [];
  };
  const named = ({ id, kind, text }: Fact) => ({ id, kind, text });

  return pairs.map(({ at, restoration, summary }) => {
    const ids = new Set(summary ? stated.filter((fact) => fact.at <= at).map(({ id }) => id) : []);
    const held = [...ids].flatMap(asOf(at)).filter(({ status }) => status === 'active');
    const kept = new Set(held.filter(keptBy(summary?.text ?? '')));
    return {
      sessionId,
      at,
      live: restoration !== undefined,
      summarised: summary !== undefined,
      kept: [...kept].map(named),
      dropped: held.filter((fact) => !kept.has(fact)).map(named),
      restored: (restoration?.facts ?? []).flatMap(asOf(at)).map(named),
    };
  });
}

/** A fork also carries what its parent had been told. */
function statedIn(db: Database, sessionId: string): { id: string; at: string }[] {
  const session = sessionById(db, sessionId);
  const inherited = session?.parentId ? factsStatedIn(db, session.parentId) : [];
  return [...inherited.filter(({ at }) => session && at <= session.startedAt), ...factsStatedIn(db, sessionId)];
}

function paired(
  restorations: Restoration[],
  summaries: Turn[],
): { at: string; restoration?: Restoration; summary?: Turn }[] {
  const free = new Set(summaries);
  const answered = restorations.map((restoration, index) => {
    const { at } = restoration;
    const near = [...free].filter((turn) => Math.abs(Date.parse(turn.at) - Date.parse(at)) < SUMMARY_WINDOW_MS);
    const next = restorations[index + 1]?.at ?? '9';
    const summary = near.find((turn) => turn.at >= at && turn.at < next) ?? near.findLast((turn) => turn.at < at);
    if (summary) free.delete(summary);
    return { at, restoration, summary };
  });
  return [...answered, ...[...free].map((summary) => ({ at: summary.at, summary }))];
}
