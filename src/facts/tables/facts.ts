import { parseSentence } from '../../lib/language/sentence';
import { toIndexText } from '../../lib/search/searchable';
import type { Database } from '../../store/database';
import type { Value } from '../../store/driver';
import { makeExceptionKey, makeLookupKeys, makePathKey, RELATED_WEIGHT, weighIndexKeys } from '../compare/lookup-keys';
import { type Fact, type Kind, weighFact } from '../facts';
import { idsOfFact } from './aliases';

// A key that more facts than this share says little, so only the newest of them are looked at.
const FACTS_PER_KEY = 60;
const RELATED_FACTS = 6;
// A generous estimate of the characters that a fact's line in a brief needs besides its text.
const LINE_CHARACTERS = 25;
const STRONGEST_FIRST = 'ORDER BY standing DESC, updated_at DESC, seq DESC';

/** The `owner` column of every guess. Briefs read only the empty owner, so they leave guesses out. */
export const GUESSES = '?';
/** The same for the findings whose command fails. */
export const FAILING = '!';

/** The `owner` of a branch's facts is this and the branch's name. */
export const BRANCH_OWNER = 'branch:';

/** The agent's own to-do items belong to their session. The project's facts have the empty owner. */
function ownerOf({ guess, failing, kind, source, appliesTo }: Fact): string {
  if (guess) return GUESSES;
  if (failing) return FAILING;
  if (appliesTo?.branch) return BRANCH_OWNER + appliesTo.branch;
  return source.speaker === 'agent' && kind === 'task' ? (source.sessionId ?? '') : '';
}

export function selectFacts(db: Database, clauses: string, ...values: Value[]): Fact[] {
  return db.column<string>(`SELECT body FROM facts ${clauses}`, ...values).map((body) => JSON.parse(body));
}

/** `seq` is that of the event that added the fact, so a rebuild keeps the order. */
export function saveFact(db: Database, seq: number, fact: Fact): void {
  db.run(
    'INSERT OR REPLACE INTO facts VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
    ...[seq, fact.id, fact.kind, fact.status, ownerOf(fact), weighFact(fact), fact.updatedAt, JSON.stringify(fact)],
  );
  indexFact(db, seq, fact);
  db.run('DELETE FROM fact_terms WHERE fact = ?', seq);
  if (fact.status !== 'active') return;
  const weights = JSON.stringify(weighIndexKeys(fact));
  db.run('INSERT OR IGNORE INTO fact_terms SELECT key, ?, value FROM json_each(?)', seq, weights);
}

export function deleteFact(db: Database, id: string): void {
  db.run('DELETE FROM fact_terms WHERE fact IN (SELECT seq FROM facts WHERE id = ?)', id);
  db.run('DELETE FROM facts WHERE id = ?', id);
}

export function factById(db: Database, id: string): Fact | undefined {
  const [listed] = selectFacts(db, 'WHERE id = ?', id);
  return listed ?? selectFacts(db, 'WHERE id = (SELECT fact_id FROM aliases WHERE alias = ?)', id)[0];
}

export function listFacts(db: Database, filter: { kind?: Kind; all?: boolean }): Fact[] {
  const clauses = "WHERE kind = coalesce(?, kind) AND (? OR status = 'active') ORDER BY seq";
  return selectFacts(db, clauses, filter.kind ?? null, filter.all ? 1 : 0);
}

/** The facts of any status that are limited to a branch, and the tasks that came up on it. */
export function factsOnBranch(db: Database, branch: string): Fact[] {
  return selectFacts(db, "WHERE ? IN (body ->> 'branch', body ->> '$.appliesTo.branch')", branch);
}

export function factsReplacedBy(db: Database, id: string): Fact[] {
  const clauses = "WHERE status <> 'active' AND body ->> 'supersededBy' IN (SELECT value FROM json_each(?))";
  return selectFacts(db, `${clauses} ORDER BY seq`, JSON.stringify(idsOfFact(db, id)));
}

/** The active facts that these keys fit best, newest first. Its cost does not grow with the store. */
export function findRelatedFacts(db: Database, keys: string[], limit: number): Fact[] {
  const holders = `SELECT fact FROM fact_terms WHERE term = keys.value ORDER BY fact DESC LIMIT 1 OFFSET ${FACTS_PER_KEY - 1}`;
  const best = `SELECT fact FROM json_each(?) AS keys CROSS JOIN fact_terms ON term = keys.value AND fact >= coalesce((${holders}), 0)
    GROUP BY fact HAVING sum(weight) >= ${RELATED_WEIGHT} ORDER BY sum(weight) DESC, fact DESC LIMIT ?`;
  return selectFacts(db, `WHERE seq IN (${best}) ORDER BY seq DESC`, JSON.stringify(keys), limit);
}

/** The active facts that a sentence may be about, newest first. */
export function findFactsAbout(db: Database, text: string, limit = RELATED_FACTS): Fact[] {
  return findRelatedFacts(db, makeLookupKeys([parseSentence(text)]), limit);
}

/** The active facts whose notes named this one as the fact that they make an exception to. */
export function findExceptionsTo(db: Database, id: string): Fact[] {
  return findRelatedFacts(db, [makeExceptionKey(id)], RELATED_FACTS);
}

/** The newest active facts that are limited to one of these paths, or to a folder above one. */
export function findFactsForPaths(db: Database, paths: string[], limit: number): Fact[] {
  const folders = paths.flatMap((path) =>
    path.split('/').map((_, index, parts) => parts.slice(0, index + 1).join('/')),
  );
  return findRelatedFacts(db, [...new Set(folders)].map(makePathKey), limit);
}

/** Active facts of one kind, strongest and then newest first, until their texts fill `characters`. */
export function strongestFacts(db: Database, kind: Kind, characters: number, owner = ''): Fact[] {
  const sql = `SELECT body FROM facts WHERE status = 'active' AND owner = ? AND kind = ? ${STRONGEST_FIRST}`;
  return takeUntilFull(db.each(sql, owner, kind), characters);
}

/** Enough of the project's facts to choose a brief of `characters` from: the strongest of all, and of each kind. */
export function briefCandidates(db: Database, kinds: readonly Kind[], characters: number): Fact[] {
  const sql = `SELECT body FROM facts INDEXED BY facts_of_any_kind
    WHERE status = 'active' AND owner = '' AND kind IN (SELECT value FROM json_each(?)) ${STRONGEST_FIRST}`;
  const strongest = takeUntilFull(db.each(sql, JSON.stringify(kinds)), characters * 1.4);
  const leading = kinds.flatMap((kind) => strongestFacts(db, kind, characters / 16));
  return [...new Map([...strongest, ...leading].map((fact) => [fact.id, fact])).values()];
}

function takeUntilFull(rows: Iterable<{ body: string }>, characters: number): Fact[] {
  const facts: Fact[] = [];
  let used = 0;
  for (const { body } of rows) {
    const fact: Fact = JSON.parse(body);
    facts.push(fact);
    used += fact.text.length + LINE_CHARACTERS;
    if (used > characters) break;
  }
  return facts;
}

/** Newest first, of any status: the project's facts, the to-do items of `owner`, and the facts of `branch`. */
export function factsChangedSince(
  db: Database,
  since: string,
  owner: string,
  limit: number,
  branch?: string | null,
): Fact[] {
  const clauses =
    "INDEXED BY facts_by_time WHERE updated_at >= ? AND owner IN ('', ?, ?) ORDER BY updated_at DESC LIMIT ?";
  return selectFacts(db, clauses, since, owner, BRANCH_OWNER + (branch ?? ''), limit);
}

/** What the user has had to correct, and the rules that they have had to repeat, unless personal. Oldest first. */
export function lessonFacts(db: Database): Fact[] {
  const clauses = `WHERE status = 'active' AND owner = '' AND kind IN ('lesson', 'constraint', 'rejection')
    AND body ->> 'personal' IS NULL AND body ->> '$.source.speaker' = 'user' AND (kind = 'lesson' OR body ->> 'mentions' > 1)`;
  return selectFacts(db, `${clauses} ORDER BY seq`);
}

export function countActiveFacts(db: Database, kind: Kind, owner = ''): number {
  return db.count("SELECT count(*) FROM facts WHERE status = 'active' AND owner = ? AND kind = ?", owner, kind);
}

export function countGuesses(db: Database): number {
  return db.count("SELECT count(*) FROM facts WHERE status = 'active' AND owner = ?", GUESSES);
}

/** A fact that was undone keeps its entry until a rebuild, and is never found: a search joins `facts`. */
function indexFact(db: Database, seq: number, fact: Fact): void {
  const { text, reason, condition, alternatives = [], options = [] } = fact;
  const wordings = [text, fact.edited ? '' : fact.quote, reason, condition, ...alternatives, ...options];
  db.run('INSERT OR REPLACE INTO fact_index (rowid, text) VALUES (?, ?)', seq, toIndexText(wordings.join('\n')));
}

export function clearFactIndex(db: Database): void {
  db.exec("INSERT INTO fact_index (fact_index) VALUES ('delete-all')");
}
