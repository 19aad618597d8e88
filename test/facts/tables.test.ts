import { expect, test } from 'vitest';
import { openDatabase } from '../../src/facts/open/database';
import { appendEvents } from '../../src/facts/tables/events';
import { briefCandidates, listFacts } from '../../src/facts/tables/facts';

const at = '2030-01-01T00:00:00.000Z';
const source = { sessionId: null, promptId: null, speaker: 'user', at };

function add(db, id, kind, fields) {
  const statement = { kind, text: id.padEnd(50, '.'), quote: id, confidence: 1, ...fields };
  appendEvents(db, id, at, [{ type: 'added', subject: id, statement, source }]);
}

test('a brief is chosen from the strongest facts and the first of each kind, however many there are', () => {
  const db = openDatabase(':memory:', 0);
  add(db, 'question', 'exploration', { confidence: 0.5, origin: 'entered' });
  for (let index = 0; index < 30; index++) add(db, `locked-${index}`, 'decision', { commitment: 'locked' });
  for (let index = 0; index < 1000; index++) add(db, `rule-${index}`, 'constraint');
  const ids = (kinds) => briefCandidates(db, kinds, 2000).map(({ id }) => id);

  const all = ids(['constraint', 'decision', 'exploration']);
  expect(all).toEqual(expect.arrayContaining(['question', 'locked-0', 'locked-29', 'rule-999']));
  expect(new Set(all).size).toBe(all.length);
  expect(all.length).toBeLessThan(80);
  expect(ids(['exploration'])).toEqual(['question']);
});

test('a part of a write that fails takes back only its own facts', () => {
  const db = openDatabase(':memory:', 0);
  const failing = () => {
    add(db, 'lost', 'constraint');
    throw new Error('tripped');
  };
  db.write(() => {
    add(db, 'before', 'constraint');
    expect(() => db.atomically(failing)).toThrow('tripped');
    db.atomically(() => add(db, 'after', 'constraint'));
  });

  expect(listFacts(db, {}).map(({ id }) => id)).toEqual(['before', 'after']);
});
