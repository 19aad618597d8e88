import { describe, expect, test } from 'vitest';
import { editFact, lockDecision, rememberFact } from '../../../src/features/edit/by-user';
import { updateTask } from '../../../src/features/edit/task';
import { undoLatestChange } from '../../../src/features/edit/undo-latest';
import { Conversation } from '../../support/conversation';
import { put } from '../../support/files.mjs';
import { scratchProject, startedSession } from '../../support/scratch.mjs';

function start(text, fields) {
  const talk = new Conversation();
  const { id } = rememberFact(talk.project, text, fields).facts[0].fact;
  return { talk, id, edit: (changes) => editFact(talk.project, id, changes).facts[0].fact };
}

describe('new words', () => {
  test.each([
    ['No Kafka for now.', { kind: 'rejection' }, 'Never use Kafka, ever.', { scope: 'categorical' }],
    ['No Kafka unless we grow.', { kind: 'rejection' }, 'Never use Kafka.', { condition: undefined }],
    ['No Kafka.', { kind: 'rejection' }, 'No Kafka until May.', { scope: 'conditional', condition: 'until May' }],
    ['Ship the export by 2090-03-01.', { kind: 'task' }, 'Ship the export.', { due: undefined }],
    ['Ship the export.', { kind: 'task', due: '2090-03-01' }, 'Ship it by 2090-04-02.', { due: '2090-04-02' }],
    ['Ship the export.', { kind: 'task', due: '2090-03-01' }, 'Ship the CSV export.', { due: '2090-03-01' }],
    ['Prefer small commits.', { kind: 'constraint' }, 'Always make small commits.', { strength: 'hard' }],
    ['Use tabs.', { kind: 'constraint', strength: 'soft' }, 'Use tabs in Go.', { strength: 'soft' }],
    ['Use Postgres.', { reason: 'we know it' }, 'Use Postgres 17.', { reason: 'we know it' }],
    ['Use Postgres because we know it.', {}, 'Use Postgres 17.', { reason: undefined }],
  ])('%s %j, reworded to %s', (text, fields, reworded, expected) => {
    const fact = start(text, fields).edit({ text: reworded });
    for (const [name, value] of Object.entries(expected)) expect(fact[name], name).toBe(value);
  });

  test('raise a tension with a fact that they contradict, in the same change', () => {
    const { talk, id, edit } = start('Use Postgres for the database.', {});
    const other = rememberFact(talk.project, 'Never use Redis.', {}).facts[0].fact;
    edit({ text: 'Use Redis for the cache.' });
    expect(talk.tensions()).toMatchObject([{ facts: [{ id: other.id }, { id }] }]);
    edit({ text: 'Use Redis for the page cache.' });
    expect(talk.tensions()).toHaveLength(1);
    undoLatestChange(talk.project);
    undoLatestChange(talk.project);
    expect(talk.tensions()).toEqual([]);
  });
});

test('a decision that becomes a rule and a decision again keeps its lock and its reason', () => {
  const { talk, id, edit } = start('Use Postgres.', { kind: 'decision', reason: 'we know it' });
  lockDecision(talk.project, id);
  expect(edit({ kind: 'constraint' }).commitment).toBeUndefined();
  expect(edit({ kind: 'decision' })).toMatchObject({ commitment: 'locked', reason: 'we know it' });
});

test("an agent's update clears a due date too", () => {
  const { talk, id } = start('Renew the domain.', { kind: 'task', due: '2090-01-31' });
  expect(updateTask(talk.project, id, { due: '' }).facts[0].fact).not.toHaveProperty('due');
});

describe('in a terminal', () => {
  const run = (project, ...args) => JSON.parse(project.forge(...args, '--json'));

  test('an overdue task is marked, and a cleared due date stays cleared in an export', () => {
    const [project, copy] = [scratchProject(), scratchProject()];
    const { id } = run(project, 'task', 'add', 'Renew the domain', '--due', '2020-01-31');
    expect(project.forge('task')).toContain('due 2020-01-31, overdue');
    expect(run(project, 'edit', id, '--priority', 'high').due).toBe('2020-01-31');
    expect(run(project, 'edit', id, '--no-due')).not.toHaveProperty('due');
    copy.forge('import', put(copy.scratch, 'memory.jsonl', project.forge('export')), '--yes');
    expect(copy.facts().map(({ id, due }) => [id, due])).toEqual([[id, undefined]]);
  });

  test('a locked decision loses a tension only with consent', () => {
    const project = scratchProject();
    const locked = run(project, 'remember', 'Never use Redis.', '--kind', 'decision');
    project.forge('lock', locked.id);
    const { id } = run(project, 'remember', 'Use Postgres for the cache.');
    expect(run(project, 'edit', id, 'Use Redis for the cache.')).toMatchObject({ id, kind: 'decision' });
    const resolve = ['tensions', 'resolve', run(project, 'tensions')[0].id, '--keep', id];
    expect(project.run(resolve)).toMatchObject({ status: 1, stderr: expect.stringMatching(/locked.*--yes/s) });
    expect(project.facts()).toHaveLength(2);
    project.forge(...resolve, '--yes');
    expect(project.facts()).toMatchObject([{ id }]);
  });

  test('a compaction still counts a fact that was forgotten after it', async () => {
    const session = await startedSession();
    await session.say('Never edit files under generated/.');
    await session.compact('Invoices.');
    const [{ id }] = session.project.facts();
    session.project.forge('forget', id);
    expect(run(session.project, 'compactions')).toMatchObject([{ dropped: [{ id }], restored: [{ id }] }]);
  });
});
