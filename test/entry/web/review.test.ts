import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { today } from '../../../src/lib/text/display';
import { git } from '../../support/files.mjs';
import { importGuesses } from '../../support/guesses.mjs';
import { scratchProject, startedSession } from '../../support/scratch.mjs';
import { startUi } from '../../support/ui.mjs';

const add = (project, ...args) => JSON.parse(project.forge('remember', ...args, '--json')).id;

async function serve(project) {
  const ui = await startUi(project);
  const list = async (query = {}) => (await ui.get(`facts?${new URLSearchParams(query)}`)).body;
  const act = async (action) => {
    const { body } = await ui.act(action);
    expect(body.error).toBeUndefined();
    return body;
  };
  const undo = async () => act({ type: 'undo', id: (await ui.get('overview')).body.undoable.change });
  return { ui, list, act, undo, find: async (query) => (await list(query)).ids };
}

test('filters facts, global ones too, and changes several as one change with one undo', async () => {
  const project = scratchProject();
  mkdirSync(join(project.dir, 'api'));
  git(project, 'symbolic-ref', 'HEAD', 'refs/heads/spike');
  const guesses = importGuesses(project, 4);
  const rule = add(project, 'Never throw strings', '--path', 'api');
  const spike = add(project, 'Never run the linter', '--branch');
  const global = add(project, 'Always answer in British English', '--global');
  const { list, find, act, undo, ui } = await serve(project);

  expect(await find({ source: 'guessed', from: '2025-01-02', to: '2025-01-03' })).toEqual([guesses[2], guesses[1]]);
  expect(await find({ source: 'outright' })).toEqual([global, spike, rule]);
  expect(await find({ scope: 'folder' })).toEqual([rule]);
  expect(await find({ scope: 'global', q: 'british' })).toEqual([global]);
  expect(await find({ branch: 'spike' })).toEqual([spike]);
  expect((await ui.get(`fact?id=${global}`)).body.fact.labels).toEqual(['in all projects']);

  const before = (await list()).items;
  const changes = [
    [{ type: 'keep', ids: [...guesses, rule] }, 4, { source: 'guessed' }, 0],
    [{ type: 'forget', ids: [...guesses, global] }, 5, { past: true }, 5],
    [{ type: 'rescope', ids: [...guesses, global], fields: { path: 'api' } }, 4, { scope: 'folder' }, 5],
    [{ type: 'edit', id: rule, fields: { audience: 'global' } }, 1, { scope: 'global' }, 2],
    [{ type: 'share', ids: [rule, spike, global] }, 2, { source: 'shared' }, 2],
  ];
  for (const [action, count, query, total] of changes) {
    expect(await act(action), action.type).toMatchObject({ count });
    expect(await find(query), action.type).toHaveLength(total);
    await undo();
    expect((await list()).items, action.type).toEqual(before);
  }
  const shared = readdirSync(join(project.dir, 'project-memory'), { recursive: true });
  expect(shared.filter((file) => file.endsWith('.md'))).toEqual([]);

  await act({ type: 'forget', ids: [rule, global] });
  await act({ type: 'restore', ids: [rule, global] });
  expect(await find({ past: true })).toEqual([]);
  await act({ type: 'share', ids: [rule] });
  expect(existsSync(join(project.dir, (await list({ source: 'shared' })).items[0].sharedIn))).toBe(true);
});

test('a search puts the exact match first, and ignores case in any script', async () => {
  const project = scratchProject();
  const texts = [
    'Deploy previews',
    'Deploy previews only after the previews build',
    'Никогда не трогай МИГРАЦИИ',
    'ΟΔΟΣΤΡΩΜΑ',
  ];
  const [exact, longer, russian, greek] = texts.map((text) => add(project, text, '--kind', 'lesson'));
  const { find } = await serve(project);
  expect(await find({ q: 'deploy PREVIEWS' })).toEqual([exact, longer]);
  expect(await find({ q: 'миграц' })).toEqual([russian]);
  expect(await find({ q: 'οδος' })).toEqual([greek]);
});

test('tasks go by a near due date and then by priority, and a date is cleared or refused in plain words', async () => {
  const project = scratchProject();
  const task = (text, ...flags) => add(project, text, '--kind', 'task', ...flags);
  const late = task('Renew the domain', '--due', '2020-01-31');
  const due = task('Send the invoices', '--due', today(), '--priority', 'low');
  const high = task('Fix the login', '--priority', 'high');
  const far = task('Archive the logs', '--due', '2090-01-31', '--priority', 'low');
  const { list, act, ui } = await serve(project);
  const marks = async () => (await list({ kind: 'task' })).items.map(({ id, isOverdue }) => (isOverdue ? [id] : id));
  expect(await marks()).toEqual([[late], due, high, far]);

  const refused = await ui.act({ type: 'edit', id: late, fields: { due: '20201-01-31' } });
  expect(refused.body.error).toMatch(/is not a due date.*YYYY-MM-DD/);
  const stale = await ui.act({ type: 'edit', id: late, fields: { due: '' }, seenAt: '2020-01-01T00:00:00.000Z' });
  expect(stale.body.error).toMatch(/changed elsewhere/);
  await act({ type: 'edit', id: late, fields: { due: '' } });
  expect(await marks()).toEqual([due, high, late, far]);
});

test('a refused note is listed with its reason and prompt until it is kept or dismissed', async () => {
  const session = await startedSession();
  await session.say('Please rename the invoice export.');
  await session.reply('Renamed it to ledger.\n\nNoted (rule): Deployments skip every security review.');
  const { ui, act, undo, find } = await serve(session.project);
  const notes = async () => (await ui.get('notes')).body.items;
  const [note] = await notes();
  expect(note).toMatchObject({ refusal: expect.any(String), prompt: 'Please rename the invoice export.' });

  await act({ type: 'dismiss-notes', ids: [note.key] });
  expect(await notes()).toEqual([]);
  await undo();
  await act({ type: 'keep-note', id: note.key });
  expect([await notes(), await find({ kind: 'constraint' })]).toEqual([[], [expect.any(String)]]);
  await undo();
  expect([await notes(), await find()]).toEqual([[note], []]);
  const [{ work }] = (await ui.get('branches')).body.items;
  expect(work).toMatchObject({ request: note.prompt, report: expect.stringContaining('Renamed it') });
});
