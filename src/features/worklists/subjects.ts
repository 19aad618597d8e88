// The facts and tensions that a list's items stand for, and how they have changed since it was written.
import type { Fact } from '../../facts/facts';
import { globalFactById } from '../../facts/global';
import { factById } from '../../facts/tables/facts';
import { allTensions, type TensionInFull } from '../../facts/tables/tensions';
import type { StoredItem } from '../../facts/tables/worklists';
import { fingerprint } from '../../lib/text/hash';
import type { Database } from '../../store/database';
import type { FieldChange, ItemState, WorklistItem } from './shapes';

export interface Subject extends Pick<WorklistItem, 'id' | 'kind' | 'text'> {
  fields: StoredItem['seen'];
}

const FINGERPRINTED = ['text', 'reason', 'scope'];
const GONE = ['forgotten', 'superseded'];

export function makeSubjectFinder(db: Database): (id: string) => Subject | undefined {
  let tensions: TensionInFull[] | undefined;
  return (id) => {
    const fact = factById(db, id);
    if (fact) return describeFact(fact);
    tensions ??= allTensions(db);
    const tension = tensions.find((candidate) => candidate.id === id);
    if (tension) return describeTension(tension);
    const global = globalFactById(id);
    return global && describeFact(global);
  };
}

function describeFact(fact: Fact): Subject {
  const { id, kind, text, reason, status, state, priority, due, commitment, strength, appliesTo, personal } = fact;
  const scope = appliesTo || personal ? JSON.stringify([appliesTo, personal]) : undefined;
  // A task's state already says that it is resolved.
  const standing = state && status === 'resolved' ? 'active' : status;
  const fields = { status: standing, state, kind, text, reason, priority, due, commitment, strength, scope };
  return { id, kind, text, fields: condense(fields) };
}

function describeTension({ id, status, severity, facts: [older, newer] }: TensionInFull): Subject {
  const text = `"${older.text}" against "${newer.text}"`;
  return { id, kind: 'tension', text, fields: condense({ status, severity, text }) };
}

function condense(fields: Record<string, string | undefined>): Subject['fields'] {
  const given = Object.entries(fields).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return Object.fromEntries(
    given.map(([name, value]) => [name, FINGERPRINTED.includes(name) ? fingerprint(value) : value]),
  );
}

export function compareWithSeen(
  seen: StoredItem['seen'],
  now: Subject | undefined,
): { state: ItemState; changes: FieldChange[] } {
  if (!now) return { state: 'gone', changes: [] };
  const { fields } = now;
  const changes = Object.keys({ ...fields, ...seen })
    .filter((field) => fields[field] !== seen[field])
    .map((field) =>
      FINGERPRINTED.includes(field) ? { field } : { field, from: seen[field] ?? null, to: fields[field] ?? null },
    );
  const isGone = fields.status !== seen.status && GONE.includes(fields.status ?? '');
  return { state: isGone ? 'gone' : changes.length > 0 ? 'changed' : 'fresh', changes };
}
