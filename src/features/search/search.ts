import type { Kind } from '../../facts/facts';
import { globalPlace } from '../../facts/global';
import { readOtherStore } from '../../facts/other-store';
import type { Filter } from '../../facts/tables/match-filter';
import { listNewestFacts } from '../../facts/tables/matches';
import { parseQuery, type Query } from '../../lib/search/query';
import { databaseFile, type Project } from '../../workspace/open';
import { listOtherProjects } from '../../workspace/projects';
import { CandidateFinder } from './candidates';
import { parseFilter } from './filter';
import type { Hit } from './hit';
import { type Candidate, rankCandidates } from './ranking';

export const DEFAULT_HITS = 25;
export const MAX_HITS = 100;
// The share of hits reserved for other projects, which many local matches would otherwise crowd out.
const SHARE_FOR_OTHERS = 0.2;
const WORDS_NAMING_A_KIND: [Kind, RegExp][] = [
  ['decision', /^(?:deci|cho|pick|agree|settle)/],
  ['rejection', /^(?:reject|ruled)/],
  ['constraint', /^(?:rules?|constraints)$/],
  ['goal', /^goal/],
  ['task', /^tasks/],
  ['lesson', /^lessons/],
];

/** What a search takes from a project: everything, or only the facts that are not guesses. */
type SearchScope = 'all' | 'facts';
const MAX_RANKED_FACTS = 500;

/** `since` and `branch` are as the user typed them. */
export type SearchOptions = Filter & { limit?: number; others?: SearchScope; leavesOutGlobal?: boolean };

/** This project's hits with the global facts, then the others', each best first. */
export function searchMemory(project: Project, text: string, options: SearchOptions): Hit[] {
  const limit = Math.min(Math.floor(options.limit ?? DEFAULT_HITS), MAX_HITS);
  const filter = parseFilter(project, options);
  const query = parseQuery(text);
  if (query.topics.length === 0 || !(limit > 0)) return [];
  const candidates = project.db.read(() => findCandidates(project, query, filter, limit, 'all'));
  const global = options.leavesOutGlobal ? [] : findGlobalCandidates(query, filter, limit);
  // A fact that was made global keeps its id, and leaves a past copy behind.
  const local = candidates.filter(({ hit }) => !global.some((other) => other.hit.id === hit.id));
  const own = rankCandidates([...local, ...global], query).slice(0, limit);
  const scope = options.others;
  if (!scope) return own;

  const room = Math.max(limit - own.length, Math.floor(limit * SHARE_FOR_OTHERS));
  const elsewhere = listOtherProjects(project).flatMap(
    (place) =>
      readOtherStore(databaseFile(place), (db) => findCandidates({ ...place, db }, query, filter, room, scope)) ?? [],
  );
  const others = rankCandidates(elsewhere, query).slice(0, room);
  return [...own.slice(0, limit - others.length), ...others];
}

/** The ids of the matching facts, with guesses and global ones, in the order that `searchMemory` gives them. */
export function rankMatchingFacts(project: Project, text: string): string[] {
  const query = parseQuery(text);
  if (query.topics.length === 0) return [];
  const finder = new CandidateFinder(project, query, {}, MAX_RANKED_FACTS);
  const own = findFactCandidates(project, finder, query, {}, MAX_RANKED_FACTS);
  return rankCandidates([...own, ...findGlobalCandidates(query, {}, MAX_RANKED_FACTS)], query).map(({ id }) => id);
}

/** The active facts that hold in all the user's projects. */
function findGlobalCandidates(query: Query, filter: Filter, limit: number): Candidate[] {
  const place = globalPlace();
  const found = readOtherStore(databaseFile(place), (db) =>
    findCandidates({ ...place, db }, query, filter, limit, 'facts'),
  );
  return (found ?? [])
    .filter(({ hit }) => hit.type === 'fact' && hit.status === 'active')
    .map((candidate) => ({ ...candidate, hit: { ...candidate.hit, project: 'all projects' } }));
}

function findCandidates(
  project: Project,
  query: Query,
  filter: Filter,
  limit: number,
  scope: SearchScope,
): Candidate[] {
  // A lower limit would change which hit comes first.
  const finder = new CandidateFinder(project, query, filter, Math.max(limit, DEFAULT_HITS));
  const facts = findFactCandidates(project, finder, query, filter, limit);
  if (scope === 'facts') return facts.filter(({ hit }) => hit.type === 'fact' && !hit.guess);
  return [...facts, ...finder.findTurns()];
}

function findFactCandidates(
  project: Project,
  finder: CandidateFinder,
  query: Query,
  filter: Filter,
  limit: number,
): Candidate[] {
  // "What did we decide?" names a kind of fact, and no subject.
  const ofKind = WORDS_NAMING_A_KIND.filter(([, pattern]) => query.framing.some((word) => pattern.test(word)))
    .flatMap(([kind]) => listNewestFacts(project.db, kind, filter, limit))
    .map((fact) => ({ hit: finder.toFactHit(fact, 'related'), relevance: 1, isOfAskedKind: true }));
  return [...ofKind, ...finder.findFacts().filter(({ hit }) => !ofKind.some((listed) => listed.hit.id === hit.id))];
}
