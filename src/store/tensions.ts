import type { Fact, Severity, Tension } from '../memory/facts';
import type { Database } from './database';
import { GUESSES } from './facts';

export type TensionInFull = Omit<Tension, 'facts'> & { facts: [Fact, Fact] };

// A tension is over as soon as either of its facts is, and is back if that is undone.
const JOINED = `SELECT t.id, severity, t.at, a.body AS older, b.body AS newer,
  iif(a.status = 'active' AND b.status = 'active', t.status, 'resolved') AS status
  FROM tensions AS t CROSS JOIN facts AS a ON a.id = older CROSS JOIN facts AS b ON b.id = newer`;

type Row = Omit<Tension, 'facts'> & { older: string; newer: string };

function inFull({ older, newer, ...tension }: Row): TensionInFull {
  return { ...tension, facts: [JSON.parse(older), JSON.parse(newer)] };
}

export function saveTension(db: Database, { id, facts, severity, status, at }: Tension): void {
  db.run('INSERT OR REPLACE INTO tensions VALUES (?, ?, ?, ?, ?, ?)', id, ...facts, severity, status, at);
}

export function deleteTension(db: Database, id: string): void {
  db.run('DELETE FROM tensions WHERE id = ?', id);
}

export function allTensions(db: Database): TensionInFull[] {
  return db.all<Row>(`${JOINED} ORDER BY t.at`).map(inFull);
}

export function tensionsOf(db: Database, factId: string): TensionInFull[] {
  return db.all<Row>(`${JOINED} WHERE ? IN (t.older, t.newer)`, factId).map(inFull);
}

/** Newest first, and none with a guess. */
export function activeTensions(db: Database, severity: Severity, limit: number): TensionInFull[] {
  const active = "t.status = 'active' AND severity = ? AND a.status = 'active' AND b.status = 'active'";
  return db
    .all<Row>(
      `${JOINED} WHERE ${active} AND ? NOT IN (a.owner, b.owner) ORDER BY t.at DESC LIMIT ?`,
      severity,
      GUESSES,
      limit,
    )
    .map(inFull);
}
