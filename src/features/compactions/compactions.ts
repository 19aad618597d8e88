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

// How far apart a summary and its brief may be. A hook stores the summary just after the brief; a transcript dates it before.
const SUMMARY_WINDOW_MS = 60_000;

const FORGOTTEN_TEXT = '(a fact that has since been forgotten)';

export type NamedFact = Pick<Fact, 'id' | 'kind' | 'text'>;

export interface Compaction {
  sessionId: string;
  at: string;
  /** Forge's hook sent a brief after it. False for one that is known only from a transcript. */
  live: boolean;
  /** Its summary is known. If not, nothing can be said of what it kept. */
  summarised: boolean;
  /** Each fact that had been stated in the session is in `kept` or in `dropped`, as it was at that time. */
  kept: NamedFact[];
  dropped: NamedFact[];
  /** Every fact in the brief that followed it. */
  restored: NamedFact[];
}

/** One session's, or every session's, oldest first. A fact that was forgotten later counts, but its words are left out. */
export function listCompactions({ db }: Project, sessionId?: string): Compaction[] {
  return (sessionId === undefined ? compactedSessions(db) : [sessionId])
    .flatMap((id) => listSessionCompactions(db, id))
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

function listSessionCompactions(db: Database, sessionId: string): Compaction[] {
  const pairs = pairWithSummaries(restorationsOf(db, sessionId), summariesOf(db, sessionId));
  if (pairs.length === 0) return [];
  const stated = listStatedFacts(db, sessionId);
  const history = memoise((id) => historyOf(db, id), Number.POSITIVE_INFINITY);
  const matchSummary = createSummaryMatcher();
  const readFactAt = (at: string) => (id: string) =>
    foldFact(history(id).filter((event) => event.type === 'added' || event.at <= at)) ?? [];
  const isForgotten = memoise((id) => foldFact(history(id))?.status === 'forgotten', Number.POSITIVE_INFINITY);
  const toNamedFact = ({ id, kind, text }: Fact) => ({ id, kind, text: isForgotten(id) ? FORGOTTEN_TEXT : text });

  return pairs.map(({ at, restoration, summary }) => {
    const ids = new Set(summary ? stated.filter((fact) => fact.at <= at).map(({ id }) => id) : []);
    const active = [...ids].flatMap(readFactAt(at)).filter(({ status }) => status === 'active');
    const kept = new Set(active.filter(matchSummary(summary?.text ?? '')));
    return {
      sessionId,
      at,
      live: restoration !== undefined,
      summarised: summary !== undefined,
      kept: [...kept].map(toNamedFact),
      dropped: active.filter((fact) => !kept.has(fact)).map(toNamedFact),
      restored: (restoration?.facts ?? []).flatMap(readFactAt(at)).map(toNamedFact),
    };
  });
}

/** A forked session also counts what was stated in its parent before the fork. */
function listStatedFacts(db: Database, sessionId: string): { id: string; at: string }[] {
  const session = sessionById(db, sessionId);
  const inherited = session?.parentId ? factsStatedIn(db, session.parentId) : [];
  return [...inherited.filter(({ at }) => session && at <= session.startedAt), ...factsStatedIn(db, sessionId)];
}

/** Pairs each brief that Forge sent with its compaction's summary. Either may lack the other. */
function pairWithSummaries(
  restorations: Restoration[],
  summaries: Turn[],
): { at: string; restoration?: Restoration; summary?: Turn }[] {
  const unpaired = new Set(summaries);
  const answered = restorations.map((restoration, index) => {
    const { at } = restoration;
    const near = [...unpaired].filter((turn) => Math.abs(Date.parse(turn.at) - Date.parse(at)) < SUMMARY_WINDOW_MS);
    const next = restorations[index + 1]?.at;
    const summary =
      near.find((turn) => turn.at >= at && (!next || turn.at < next)) ?? near.findLast((turn) => turn.at < at);
    if (summary) unpaired.delete(summary);
    return { at, restoration, summary };
  });
  return [...answered, ...[...unpaired].map((summary) => ({ at: summary.at, summary }))];
}
