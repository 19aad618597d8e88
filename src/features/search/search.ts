import type { Fact, Kind } from '../../facts/facts';
import { readOtherStore } from '../../facts/other-store';
import { type ShownTurn, toShownTurn } from '../../facts/shown-turn';
import { type Closeness, findMatchingFacts, findMatchingTurns, listNewestFacts } from '../../facts/tables/matches';
import { parseQuery, type Query } from '../../lib/search/query';
import { cutExcerpt, makeTopicFinder } from '../../lib/search/snippet';
import { toOneLine } from '../../lib/text/controls';
import { databaseFile, nameOf, type Project } from '../../workspace/open';
import { listOtherProjects } from '../../workspace/projects';
import { createTurnFilter } from './turn-text';

export const DEFAULT_HITS = 25;
export const MAX_HITS = 100;
const SNIPPET_CHARACTERS = 200;
const TURN_CHARACTERS = 2000;
// The share of hits reserved for other projects, which many local matches would otherwise crowd out.
const SHARE_FOR_OTHERS = 0.2;
const CLOSEST_FIRST: Closeness[] = ['exact', 'related', 'partial'];
const WORDS_NAMING_A_KIND: [Kind, RegExp][] = [
  ['decision', /^(?:deci|cho|pick|agree|settle)/],
  ['rejection', /^(?:reject|ruled)/],
  ['constraint', /^(?:rules?|constraints)$/],
  ['goal', /^goal/],
  ['task', /^tasks/],
  ['lesson', /^lessons/],
];

export type Hit = (
  | ({ type: 'fact' } & Fact)
  /** `outdated`: something that was said in the turn no longer holds. */
  | (ShownTurn & { outdated: boolean })
) & { snippet: string; at: string; project: string; match: Closeness };

/** What a search takes from a project: everything, or only the facts that are not guesses. */
type SearchScope = 'all' | 'facts';

/** This project's hits, then the others'. Within each: active facts, past facts, turns. */
export function searchMemory(
  project: Project,
  query: string,
  options: { limit?: number; others?: SearchScope },
): Hit[] {
  const limit = Math.min(Math.floor(options.limit ?? DEFAULT_HITS), MAX_HITS);
  const parsed = parseQuery(query);
  if (parsed.topics.length === 0 || !(limit > 0)) return [];
  const own = project.db.read(() => searchProject(project, parsed, limit, 'all'));
  const scope = options.others;
  if (!scope) return own;

  const room = Math.max(limit - own.length, Math.floor(limit * SHARE_FOR_OTHERS));
  const others = listOtherProjects(project)
    .flatMap(
      (place) =>
        readOtherStore(databaseFile(place), (db) => searchProject({ ...place, db }, parsed, room, scope)) ?? [],
    )
    .sort(compareHits)
    .slice(0, room);
  return [...own.slice(0, limit - others.length), ...others];
}

function searchProject(project: Project, { topics, framing }: Query, limit: number, scope: SearchScope): Hit[] {
  const { db } = project;
  const name = nameOf(project);
  const findTopicIn = makeTopicFinder(topics);
  const filterTurn = createTurnFilter(db);
  const hits = new Map<string, Hit>();

  const addFacts = (facts: Fact[], match: Closeness) => {
    for (const fact of facts) {
      if (hits.size === limit || hits.has(fact.id) || (fact.guess && scope === 'facts')) continue;
      const text = toOneLine(fact.text);
      const snippet =
        text.length > SNIPPET_CHARACTERS ? cutExcerpt(text, findTopicIn(text) ?? 0, SNIPPET_CHARACTERS) : text;
      hits.set(fact.id, { type: 'fact', ...fact, snippet, at: fact.source.at, project: name, match });
    }
  };
  const findFacts = (match: Closeness) => addFacts(findMatchingFacts(db, topics, match, limit), match);
  const findTurns = (match: Closeness) => {
    for (const turn of findMatchingTurns(db, topics, match)) {
      if (hits.has(turn.key)) continue;
      const { text, isCut, outdated } = filterTurn(turn);
      const line = toOneLine(text);
      const position = findTopicIn(line);
      if (isCut && position === undefined) continue;
      hits.set(turn.key, {
        ...toShownTurn(turn),
        text: text.length > TURN_CHARACTERS ? cutExcerpt(line, position ?? 0, TURN_CHARACTERS) : text,
        outdated,
        snippet: cutExcerpt(line, position ?? 0, SNIPPET_CHARACTERS),
        project: name,
        match,
      });
      if (hits.size === limit) return;
    }
  };

  // "What did we decide?" names a kind of fact, and no subject.
  for (const [kind, pattern] of WORDS_NAMING_A_KIND) {
    if (framing.some((word) => pattern.test(word))) addFacts(listNewestFacts(db, kind, limit), 'related');
  }
  // Partial matches are added last, so that they never displace a match of every topic.
  for (const matches of [['exact', 'related'], ['partial']] as const) {
    for (const find of scope === 'all' ? [findFacts, findTurns] : [findFacts])
      for (const match of matches) if (hits.size < limit) find(match);
  }
  return [...hits.values()].sort(compareHits);
}

function compareHits(left: Hit, right: Hit): number {
  const rankGroup = (hit: Hit) => (hit.type === 'turn' ? 2 : hit.status === 'active' ? 0 : 1);
  return rankGroup(left) - rankGroup(right) || CLOSEST_FIRST.indexOf(left.match) - CLOSEST_FIRST.indexOf(right.match);
}
