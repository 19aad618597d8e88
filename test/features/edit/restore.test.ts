import { describe, expect, test } from 'vitest';
import { appendEvents } from '../../../src/facts/tables/events';
import { answerTension } from '../../../src/features/edit/answer-tension';
import { lockDecision, rememberFact } from '../../../src/features/edit/by-user';
import { forgetFacts } from '../../../src/features/edit/forget';
import { restoreFact } from '../../../src/features/edit/restore';
import { updateTask } from '../../../src/features/edit/task';
import { undoLatestChange } from '../../../src/features/edit/undo-latest';
import { purgeMemory } from '../../../src/features/purge/purge';
import { rebuildFacts } from '../../../src/features/rebuild/rebuild';
import { turnId } from '../../../src/store/turn';
import { allTurns } from '../../../src/store/turns';
import { Conversation } from '../../support/conversation';

const MYSQL = "We'll use MySQL for the database.";
const POSTGRES = 'Switch from MySQL to Postgres for the database.';
const SQLITE = 'Switch from Postgres to SQLite for the database.';
const SCHEMA = 'Never touch the schema.';

function play(...turns) {
  const talk = new Conversation().play(...turns);
  const ids = talk.facts({ all: true }).map(({ id }) => id);
  return { talk, ids, project: talk.project, texts: () => talk.facts().map(({ text }) => text) };
}

describe('restore', () => {
  test('puts a fact in the place of the last one that replaced it, also in the record and after a rebuild', () => {
    const { talk, ids, project, texts } = play(MYSQL, POSTGRES, SQLITE);
    restoreFact(project, ids[0]);
    rebuildFacts(project);
    expect([texts(), talk.tensions()]).toEqual([[MYSQL], []]);
    expect(talk.brief('compaction')).toMatch(/^1\W+We'll use MySQL/m);
    expect(talk.brief('compaction')).not.toContain(SQLITE);
    undoLatestChange(project);
    expect(texts()).toEqual([SQLITE]);
  });

  test('takes back a forget, for that fact alone', () => {
    const { ids, project, texts } = play(MYSQL, POSTGRES, "We'll use Jest for tests.", 'Switch from Jest to Vitest.');
    forgetFacts(project, [ids[1], ids[3]]);
    restoreFact(project, ids[1]);
    expect(texts()).toEqual([POSTGRES, "We'll use Jest for tests."]);
  });

  test('cuts from the record the sentence that had withdrawn the fact', () => {
    const { talk, ids, project } = play(SCHEMA, 'Forget the rule about never touching the schema.');
    expect(talk.brief('compaction')).toContain('Forget the rule');
    restoreFact(project, ids[0]);
    expect(talk.brief('compaction')).not.toContain('Forget the rule');
  });

  test('leaves a locked successor standing, and opens their tension again each time', () => {
    const { talk, ids, project, texts } = play(MYSQL, POSTGRES);
    lockDecision(project, ids[1]);
    for (let round = 0; round < 2; round++) {
      restoreFact(project, ids[0]);
      expect(talk.tensions()).toMatchObject([{ severity: 'blocking', facts: [{ id: ids[1] }, { id: ids[0] }] }]);
      answerTension(project, talk.tensions()[0].id, 'resolved', ids[1]);
      expect(texts()).toEqual([POSTGRES]);
    }
  });

  test("leaves a teammate's successor standing, and refuses a fact whose file is gone", () => {
    const { talk, ids, project } = play(MYSQL, POSTGRES);
    const at = new Date().toISOString();
    appendEvents(project.db, 'file-1', at, [
      { type: 'shared', subject: ids[1], file: 'a.md', digest: '1', author: 'a teammate' },
    ]);
    restoreFact(project, ids[0]);
    expect(talk.tensions()).toMatchObject([{ severity: 'significant' }]);
    appendEvents(project.db, 'file-2', at, [{ type: 'removed', subject: ids[1] }]);
    expect(() => restoreFact(project, ids[1])).toThrow('a.md');
  });

  test('raises a tension with what was said against it since, and makes no duplicate', () => {
    const { talk, ids, project } = play('Never use Redis.', SCHEMA);
    forgetFacts(project, ids);
    talk.play("We'll use Redis for caching.", SCHEMA);
    expect(restoreFact(project, ids[0]).tensions).toHaveLength(1);
    expect(() => restoreFact(project, ids[1])).toThrow('already says the same');
  });

  test('reopens a finished task, leaves an active fact alone, and cannot bring back a purged one', () => {
    const { ids, project } = play(SCHEMA);
    const { id } = rememberFact(project, 'Write the export', { kind: 'task' }).facts[0].fact;
    updateTask(project, id, { state: 'done' });
    expect(restoreFact(project, id).facts).toMatchObject([{ fact: { status: 'active', state: 'pending' } }]);
    expect(restoreFact(project, ids[0]).facts).toMatchObject([{ event: 'unchanged' }]);
    purgeMemory(project, ids);
    expect(() => restoreFact(project, ids[0])).toThrow(ids[0]);
  });
});

describe('forgetting several facts', () => {
  test('is one change, and brings back none of those named', () => {
    const { ids, project, texts } = play(MYSQL, POSTGRES, SQLITE, SCHEMA);
    forgetFacts(project, [`${ids[2]},`, ids[1], ids[3], ids[3]]);
    expect(texts()).toEqual([MYSQL]);
    undoLatestChange(project);
    expect(texts()).toEqual([SQLITE, SCHEMA]);
  });

  test.each([forgetFacts, purgeMemory])('does nothing if an id is unknown (%#)', (forget) => {
    const { ids, project, texts } = play(MYSQL, SCHEMA);
    expect(() => forget(project, [ids[0], 'zzzzz'])).toThrow('"zzzzz"');
    expect(texts()).toEqual([MYSQL, SCHEMA]);
  });

  test('purges facts and turns together, and takes no loose words for strings', () => {
    const { ids, project, texts } = play(MYSQL, SCHEMA, 'the header should be blue', 'Never use Redis.');
    const turns = () => [...allTurns(project.db)];
    expect(() => purgeMemory(project, ['header', 'should'])).toThrow('argument 1 is no id');
    purgeMemory(project, [ids[0], ids[1], turnId(turns()[2].key)]);
    expect([texts(), turns().map(({ text }) => text)]).toEqual([['Never use Redis.'], ['Never use Redis.']]);
  });
});
