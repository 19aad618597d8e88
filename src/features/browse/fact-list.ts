// The page's list of facts: filtered, searched and put in order.
import { type Fact, isFinding, KINDS, type Kind, PRIORITIES } from '../../facts/facts';
import { listFactIdsOfBranch } from '../../facts/tables/match-filter';
import { stripAccents } from '../../lib/search/searchable';
import { DAY_MS, formatDay, formatLocalTime, today } from '../../lib/text/display';
import { listBranchesSince } from '../../store/session-branches';
import type { Project } from '../../workspace/open';
import { toShownFact } from './pages';
import { readPage } from './paging';
import { readFactsWithGlobal } from './read';
import type { FactPage, ScopeFilter, SourceFilter } from './shapes';

const FACTS_PER_PAGE = 50;
// A task that is due within this many days comes before those of a higher priority.
const PRESSING_DAYS = 7;

export interface FactQuery {
  q: string;
  past: boolean;
  offset: number;
  kind?: Kind;
  source?: SourceFilter;
  scope?: ScopeFilter;
  branch?: string;
  /** The first and the last day, in this machine's time zone. */
  from?: string;
  to?: string;
}

const IS_FROM: Record<SourceFilter, (fact: Fact) => boolean> = {
  outright: ({ guess, origin, source }) => !guess && origin !== 'note' && source.speaker === 'user' && !source.author,
  noted: ({ origin }) => origin === 'note',
  learned: (fact) => isFinding(fact) || fact.source.speaker === 'agent',
  guessed: ({ guess }) => guess === true,
  shared: ({ sharedIn }) => sharedIn !== undefined,
};

const HAS_SCOPE: Record<ScopeFilter, (fact: Fact) => boolean> = {
  project: ({ appliesTo, personal }) => !appliesTo && !personal,
  folder: ({ appliesTo }) => appliesTo?.path !== undefined,
  branch: ({ appliesTo }) => appliesTo?.branch !== undefined,
  personal: ({ appliesTo, personal }) => personal === true && !appliesTo?.everywhere,
  global: ({ appliesTo }) => appliesTo?.everywhere === true,
};

/** One page of the facts that match: by kind, or for a search the best first. `rankedIds` is what the index found. */
export function readFactPage(project: Project, query: FactQuery, rankedIds: string[]): FactPage {
  const { kind, past, q } = query;
  const all = readFactsWithGlobal(project, { all: past }).filter(({ status }) => (status !== 'active') === past);
  const filtered = all.filter(makeFilter(project, query)).reverse();
  const matches = q.trim() ? rankMatches(filtered, q, rankedIds) : sortByKind(filtered);
  const counts: FactPage['counts'] = {};
  for (const fact of matches) counts[fact.kind] = (counts[fact.kind] ?? 0) + 1;
  const listed = matches.filter((fact) => !kind || fact.kind === kind);
  const page = readPage(listed.length, query.offset, FACTS_PER_PAGE, ({ offset, limit }) =>
    listed.slice(offset, offset + limit).map(toShownFact),
  );
  const named = all.flatMap(({ appliesTo, branch }) => appliesTo?.branch ?? branch ?? []);
  const branches = [...new Set([...listBranchesSince(project.db, ''), ...named])].sort();
  return { ...page, counts, ids: listed.map(({ id }) => id), branches };
}

function makeFilter({ db }: Project, { source, scope, branch, from, to }: FactQuery): (fact: Fact) => boolean {
  const ofBranch = branch ? new Set(listFactIdsOfBranch(db, branch)) : undefined;
  const dayOf = (fact: Fact) => formatDay(formatLocalTime(fact.source.at));
  return (fact) =>
    (!source || IS_FROM[source](fact)) &&
    (!scope || HAS_SCOPE[scope](fact)) &&
    (!ofBranch || ofBranch.has(fact.id)) &&
    (!from || dayOf(fact) >= from) &&
    (!to || dayOf(fact) <= to);
}

/** The fact whose id or text is the query, then the ranked ones, then those that hold a word that is only half typed. */
function rankMatches(facts: Fact[], query: string, rankedIds: string[]): Fact[] {
  const wanted = foldText(query);
  const words = wanted.split(' ');
  const places = new Map(rankedIds.map((id, place) => [id, place]));
  const findPlace = (fact: Fact) => {
    const [id, text] = [fact.id.toUpperCase(), foldText(fact.text)];
    if (wanted === id || wanted === text) return -1;
    const holdsWords = wanted !== '' && words.every((word) => text.includes(word) || id.startsWith(word));
    return places.get(fact.id) ?? (holdsWords ? rankedIds.length + Number(!text.includes(wanted)) : undefined);
  };
  return sortBy(
    facts.flatMap((fact) => {
      const place = findPlace(fact);
      return place === undefined ? [] : { fact, keys: [place] };
    }),
  );
}

/** Without case, accents or a final stop. It ends in capitals, because a small Greek sigma has two forms. */
function foldText(text: string): string {
  return stripAccents(text.toLowerCase())
    .toUpperCase()
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/[.!。]$/, '');
}

/** Within a kind the newest come first, so editing a fact does not change its place. */
function sortByKind(facts: Fact[]): Fact[] {
  const pressingUntil = Date.parse(today()) + PRESSING_DAYS * DAY_MS;
  return sortBy(
    facts.map((fact) => {
      const urgency = fact.kind === 'task' ? listTaskKeys(fact, pressingUntil) : [];
      return { fact, keys: [KINDS.indexOf(fact.kind), ...urgency, -Date.parse(fact.source.at)] };
    }),
  );
}

/** The user's tasks come before the agent's. Open ones go by urgency, and closed ones by when they were closed. */
function listTaskKeys({ source, status, state, due, priority = 'normal', updatedAt }: Fact, pressingUntil: number) {
  const owner = Number(source.speaker === 'agent');
  if (status !== 'active') {
    const ending = ['done', 'dropped', 'superseded', 'forgotten'].indexOf(status === 'resolved' ? `${state}` : status);
    return [owner, ending, -Date.parse(updatedAt)];
  }
  const dueAt = due ? Date.parse(due) : Number.MAX_SAFE_INTEGER;
  return [owner, Number(state !== 'in_progress'), Math.min(dueAt, pressingUntil), -PRIORITIES.indexOf(priority), dueAt];
}

function sortBy(keyed: { fact: Fact; keys: number[] }[]): Fact[] {
  const compare = (a: number[], b: number[]) => a.reduce((order, key, index) => order || key - (b[index] ?? 0), 0);
  return keyed.sort((a, b) => compare(a.keys, b.keys)).map(({ fact }) => fact);
}
