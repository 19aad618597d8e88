import type { Database } from '../../store/database';
import { TURN_BRANCH } from '../../store/session-branches';
import { CITED_TURN } from './events';

/** Limits a search to what was said at or after a time, and on a branch. */
export interface Filter {
  since?: string;
  branch?: string;
}

export type Index = 'fact_index' | 'turn_index';

const NAMES_BRANCH = "? IN (facts.body ->> '$.appliesTo.branch', facts.body ->> 'branch')";
const WAS_SAID_ON_BRANCH = `EXISTS (SELECT 1 FROM events CROSS JOIN turns ON key = coalesce(${CITED_TURN}, change)
  WHERE subject = facts.id AND type IN ('added', 'repeated') AND ${TURN_BRANCH} = ?)`;
// Such a fact came from a command, a finding or a shared file, and holds on every branch.
const HAS_NO_BRANCH = `coalesce(facts.body ->> '$.appliesTo.branch', facts.body ->> 'branch') IS NULL
  AND (facts.body ->> '$.source.sessionId' IS NULL OR facts.body ->> 'origin' IN ('entered', 'learned'))`;
// Looking up a turn's branch costs more than ruling out its whole session.
const IS_ON_BRANCH = `turns.session_id IN (SELECT id FROM sessions WHERE branch = ? UNION SELECT session_id FROM earlier_branches WHERE branch = ?)
  AND ${TURN_BRANCH} = ?`;

/** Whether any session or fact has been on the branch. */
export function isBranchInMemory(db: Database, branch: string): boolean {
  const sql = `SELECT 1 FROM sessions WHERE branch = ? UNION ALL SELECT 1 FROM earlier_branches WHERE branch = ?
    UNION ALL SELECT 1 FROM facts WHERE ${NAMES_BRANCH} LIMIT 1`;
  return db.get(sql, branch, branch, branch) !== undefined;
}

/** The facts that are limited to the branch, or that came up on it. */
export function listFactIdsOfBranch(db: Database, branch: string): string[] {
  return db.column(`SELECT id FROM facts WHERE ${NAMES_BRANCH} OR ${WAS_SAID_ON_BRANCH}`, branch, branch);
}

/** The filter as SQL on the table that an index covers. */
export function buildConditions(index: Index, { since, branch }: Filter): { where: string; values: string[] } {
  const isTurn = index === 'turn_index';
  const conditions = ['1'];
  const values: string[] = [];
  if (since) {
    conditions.push(isTurn ? 'turns.at >= ?' : "facts.body ->> '$.source.at' >= ?");
    values.push(since);
  }
  if (branch) {
    conditions.push(isTurn ? IS_ON_BRANCH : `(${NAMES_BRANCH} OR (${HAS_NO_BRANCH}) OR ${WAS_SAID_ON_BRANCH})`);
    values.push(branch, branch, ...(isTurn ? [branch] : []));
  }
  return { where: conditions.join(' AND '), values };
}

/** The clauses that find matches. Their first parameter is the match expression, and `values` follow it. */
export function selectMatches(index: Index, filter: Filter): { from: string; values: string[] } {
  const { where, values } = buildConditions(index, filter);
  const table = index === 'turn_index' ? 'turns' : 'facts';
  const filtering = values.length > 0 ? `CROSS JOIN ${table} ON ${table}.seq = ${index}.rowid WHERE ${where}` : '';
  return { from: `FROM ${index}(?) ${filtering}`, values };
}
