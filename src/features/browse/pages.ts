import { type Fact, KINDS, type Kind, SEVERITIES } from '../../facts/facts';
import { listFactDetails } from '../../facts/format';
import { findMatchingFacts } from '../../facts/tables/matches';
import { parseQuery } from '../../lib/search/query';
import { toOneLine } from '../../lib/text/controls';
import { branchAt } from '../../workspace/locate';
import { nameOf, type Project } from '../../workspace/open';
import type { Occasion } from '../recall/brief/brief';
import { briefLimitOf, previewBrief } from '../recall/recall';
import { readPage } from './paging';
import {
  countActiveTensions,
  countByKind,
  countSessions,
  type FactFilter,
  listFactsOfKind,
  readRevision,
} from './queries';
import { readTensions } from './read';
import type { FactPage, Overview, Page, ShownBrief, ShownFact, ShownTension } from './shapes';

const FACTS_PER_PAGE = 50;
const TENSIONS_PER_PAGE = 20;
const MAX_INDEX_MATCHES = 500;

export function readOverview(project: Project): Overview {
  const { db } = project;
  const branch = branchAt(project.checkout);
  const active = countByKind(db, { isActive: true, words: [], ids: [] });
  const counts = {
    facts: sumCounts(active, KINDS),
    tensions: countActiveTensions(db),
    tasks: sumCounts(active, ['task']),
    timeline: countSessions(db),
  };
  return { name: toOneLine(nameOf(project)), branch, revision: `${readRevision(db)} ${branch}`, counts };
}

export function readShownBrief(project: Project, occasion: Occasion): ShownBrief {
  const { text, shown, leftOut } = previewBrief(project, occasion);
  return { text, shown, leftOut, limit: briefLimitOf(project, occasion) };
}

export function toShownFact(fact: Fact): ShownFact {
  return { ...fact, text: toOneLine(fact.text), quote: toOneLine(fact.quote), labels: listFactDetails(fact, null) };
}

/** One page of the facts that match, grouped by kind. */
export function readFactPage(
  project: Project,
  wanted: { kind?: Kind; q: string; past: boolean; offset: number },
): FactPage {
  const { db } = project;
  const filter = { isActive: !wanted.past, ...buildSearchFilter(project, wanted.q) };
  const counts = countByKind(db, filter);
  const kinds = wanted.kind ? [wanted.kind] : KINDS;
  const page = readPage(sumCounts(counts, kinds), wanted.offset, FACTS_PER_PAGE, ({ offset, limit }) =>
    kinds.flatMap((kind, index) => {
      const start = offset - sumCounts(counts, kinds.slice(0, index));
      const [from, to] = [Math.max(0, start), Math.min(start + limit, counts[kind] ?? 0)];
      return from < to ? listFactsOfKind(db, kind, filter, { offset: from, limit: to - from }).map(toShownFact) : [];
    }),
  );
  return { ...page, counts };
}

/** The full-text index finds stems and synonyms, and matching substrings finds a word that is only half typed. */
function buildSearchFilter({ db }: Project, query: string): Omit<FactFilter, 'isActive'> {
  const { topics } = parseQuery(query);
  const indexed =
    topics.length > 0
      ? (['exact', 'related'] as const).flatMap((closeness) =>
          findMatchingFacts(db, { topics, closeness }, MAX_INDEX_MATCHES),
        )
      : [];
  return { words: [...new Set(query.match(/\S+/g))], ids: indexed.map(({ item }) => item.id) };
}

/** Unacknowledged tensions come first, then by severity, then newest first. */
export function readTensionPage(project: Project, wantedOffset: number): Page<ShownTension> {
  const open = readTensions(project, false)
    .reverse()
    .sort(
      (a, b) =>
        Number(a.status !== 'active') - Number(b.status !== 'active') ||
        SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity),
    );
  return readPage(open.length, wantedOffset, TENSIONS_PER_PAGE, ({ offset, limit }) =>
    open.slice(offset, offset + limit).map((tension) => ({ ...tension, facts: tension.facts.map(toShownFact) })),
  );
}

function sumCounts(counts: FactPage['counts'], kinds: readonly Kind[]): number {
  return kinds.reduce((total, kind) => total + (counts[kind] ?? 0), 0);
}
