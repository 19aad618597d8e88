import type { Database } from '../../store/database';
import type { Fact, Severity, Tension } from '../facts';
import { listedIdSql } from './aliases';
import { GUESSES } from './facts';

export type TensionInFull = Omit<Tension, 'facts'> & { facts: [Fact, Fact] };

// A tension counts as resolved while either of its facts is inactive.
const JOINED = `SELECT t.id, severity, t.at, a.body AS older, b.body AS newer,
  iif(a.status = 'active' AND b.status = 'active', t.status, 'resolved') AS status
  FROM tensions AS t CROSS JOIN facts AS a ON a.id = ${listedIdSql('older')}
  CROSS JOIN facts AS b ON b.id = ${listedIdSql('newer')} AND b.id <> a.id`;

type Row = Omit<Tension, 'facts'> & { older: string; newer: string };

function parseTensionRow({ older, newer, ...tension }: Row): TensionInFull {
  return { ...tension, facts: [JSON.parse(older), JSON.parse(newer)] };
}

/** Of the tensions that merged stores raised for one pair of facts, keeps a blocking one, or else an answered one. */
function makeDuplicateFilter(db: Database): (row: Row) => boolean {
  let firsts: Set<string> | undefined;
  const [older, newer] = [listedIdSql('older'), listedIdSql('newer')];
  const sql = `SELECT first_value(id) OVER (
    PARTITION BY min(${older}, ${newer}), max(${older}, ${newer})
    ORDER BY severity <> 'blocking', status DESC, at, id) FROM tensions`;
  return ({ id }) => {
    firsts ??= new Set(db.column<string>(sql));
    return firsts.has(id);
  };
}

export function saveTension(db: Database, { id, facts, severity, status, at }: Tension): void {
  db.run('INSERT OR REPLACE INTO tensions VALUES (?, ?, ?, ?, ?, ?)', id, ...facts, severity, status, at);
}

export function deleteTension(db: Database, id: string): void {
  db.run('DELETE FROM tensions WHERE id = ?', id);
}

export function allTensions(db: Database): TensionInFull[] {
  return db.all<Row>(`${JOINED} ORDER BY t.at, t.id`).filter(makeDuplicateFilter(db)).map(parseTensionRow);
}

export function tensionsOf(db: Database, factId: string): TensionInFull[] {
  return db.all<Row>(`${JOINED} WHERE ? IN (a.id, b.id)`, factId).map(parseTensionRow);
}

/** Newest first, and none with a guess. */
export function activeTensions(db: Database, severity: Severity, limit: number): TensionInFull[] {
  const active = "t.status = 'active' AND severity = ? AND a.status = 'active' AND b.status = 'active'";
  const sql = `${JOINED} WHERE ${active} AND ? NOT IN (a.owner, b.owner) ORDER BY t.at DESC LIMIT ?`;
  return db.all<Row>(sql, severity, GUESSES, limit).filter(makeDuplicateFilter(db)).map(parseTensionRow);
}
