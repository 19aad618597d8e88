import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchProject, startedSession } from '../../support/scratch.mjs';
import { factById, remember, startUi } from '../../support/ui.mjs';

async function send(ui, path, headers, method = 'GET', body = '') {
  const [response] = await once(request(ui.origin + path, { method, headers }).end(body), 'response');
  return { status: response.statusCode, headers: response.headers, text: (await response.toArray()).join('') };
}

test('forgetting a fact says what that brought back', async () => {
  const project = scratchProject();
  const { text } = remember(project, "We'll use pg-boss for jobs.", 'decision');
  const { id } = remember(project, 'Switch from pg-boss to Temporal.', 'decision');
  const ui = await startUi(project);
  expect((await ui.act({ type: 'forget', ids: [id] })).body.restored).toEqual([text]);
});

describe('guards', () => {
  test('lets in only its own host, origin and token', async () => {
    const project = scratchProject();
    const { id } = remember(project, 'Never edit generated files', 'constraint');
    const ui = await startUi(project);
    const authorization = `Bearer ${ui.token}`;
    const forget = async (headers) =>
      (await send(ui, '/api/actions', headers, 'POST', JSON.stringify({ type: 'forget', ids: [id] }))).status;

    expect(await forget({})).toBe(401);
    expect(await forget({ authorization: 'Bearer wrong' })).toBe(401);
    expect(await forget({ authorization, host: `other.example:${ui.port}` })).toBe(403);
    expect(await forget({ authorization, origin: 'http://other.example' })).toBe(403);
    expect(await forget({ authorization, origin: 'http://127.0.0.1:1' })).toBe(403);
    expect((await send(ui, `/api/facts?token=${ui.token}`, {})).status).toBe(401);
    expect((await send(ui, '/', { host: 'other.example' })).status).toBe(403);
    expect(factById(project, id).status).toBe('active');
    expect(await forget({ authorization, origin: ui.origin })).toBe(200);
  });

  test('gives the page no source but itself, and no token', async () => {
    const ui = await startUi(scratchProject());
    const { headers, text } = await send(ui, '/', {});
    expect(headers['content-security-policy']).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
    expect(headers['content-security-policy']).not.toMatch(/unsafe|\*|http|data:/);
    expect(headers).toMatchObject({ 'referrer-policy': 'no-referrer', 'cache-control': 'no-store' });
    expect(text).not.toContain(ui.token);
  });

  test('names what is wrong with a request', async () => {
    const project = scratchProject();
    const { id } = remember(project, 'Use Postgres', 'decision');
    const ui = await startUi(project);
    const post = (body) => send(ui, '/api/actions', { authorization: `Bearer ${ui.token}` }, 'POST', body);
    const refusal = (status, pattern) => ({ status, body: { error: expect.stringMatching(pattern) } });

    expect(await ui.get('facts?kind=wish')).toEqual(refusal(400, /^kind: .*goal/));
    expect(await ui.get('facts?offset=-1')).toEqual(refusal(400, /^offset/));
    expect(await ui.get('fact?id=none')).toEqual(refusal(409, /no fact has the id/));
    expect(await ui.get('nothing')).toEqual(refusal(404, /nothing here/));
    expect(await ui.get('actions')).toEqual(refusal(405, /POST/));
    expect(await ui.act({ type: 'edit', id, fields: { commitment: 'locked' } })).toEqual(refusal(400, /commitment/));
    expect(await ui.act({ type: 'edit', id, fields: { text: ' ' } })).toEqual(refusal(409, /no text/));
    expect(await ui.act({ type: 'approve', id: 'postgres' })).toEqual(refusal(409, /no fact has the id/));
    expect((await post('{')).status).toBe(400);
    expect((await post('x'.repeat(3_000_000))).status).toBe(413);
    expect(factById(project, id).history).toHaveLength(1);
  });
});

describe('undo', () => {
  test("takes back the page's change, and leaves what a session did since", async () => {
    const session = await startedSession();
    const { project } = session;
    const { id } = remember(project, 'Use Postgres for the database', 'decision');
    const ui = await startUi(project);
    const { change } = (await ui.act({ type: 'approve', id })).body;
    await session.say('Never edit files under generated/.');

    expect((await ui.get('overview')).body.undoable).toMatchObject({ change, event: 'approved' });
    expect((await ui.act({ type: 'undo', id: change })).status).toBe(200);
    expect(project.facts()).toMatchObject([{ id, commitment: 'leaning' }, { kind: 'constraint' }]);
    expect((await ui.act({ type: 'undo', id: change })).status).toBe(409);
    expect(project.facts()).toHaveLength(2);
  });

  test('refuses once the same fact has changed elsewhere, and then offers the change before', async () => {
    const project = scratchProject();
    const rule = remember(project, 'Never edit generated files', 'constraint');
    const { id } = remember(project, 'Use Postgres for the database', 'decision');
    const ui = await startUi(project);
    await ui.act({ type: 'forget', ids: [rule.id] });
    const { change } = (await ui.act({ type: 'approve', id })).body;
    project.forge('lock', id);

    expect((await ui.act({ type: 'undo', id: change })).body.error).toMatch(/locked elsewhere since/);
    expect(factById(project, id).history.map(({ type }) => type)).toEqual(['added', 'approved', 'locked']);
    expect((await ui.get('overview')).body.undoable).toMatchObject({ event: 'forgotten', text: rule.text });
  });

  test('offers nothing that was undone in a terminal or made there', async () => {
    const project = scratchProject();
    const { id } = remember(project, 'Never edit generated files', 'constraint');
    const ui = await startUi(project);
    const { change } = (await ui.act({ type: 'forget', ids: [id] })).body;
    project.forge('undo');

    expect((await ui.get('overview')).body.undoable).toBeUndefined();
    expect((await ui.act({ type: 'undo', id: change })).body.error).toMatch(/no longer counts/);
    const added = factById(project, id).history[0].change;
    expect((await ui.act({ type: 'undo', id: added })).body.error).toMatch(/not made on this page/);
    expect(project.facts()).toHaveLength(1);
  });
});

test('finds facts by stem, by half a word and by id, and takes no query for syntax', async () => {
  const project = scratchProject();
  const rule = remember(project, 'Always run the migrations first', 'constraint');
  const choice = remember(project, 'Use Postgres for the database', 'decision');
  const ui = await startUi(project);
  const found = async (query) => (await ui.get(`facts?${new URLSearchParams(query)}`)).body.items.map(({ id }) => id);

  expect(await found({ q: 'migrating' })).toEqual([rule.id]);
  expect(await found({ q: 'POSTG data' })).toEqual([choice.id]);
  expect(await found({ q: choice.id })).toEqual([choice.id]);
  expect(await found({ q: 'postgres', kind: 'constraint' })).toEqual([]);
  expect(await found({ q: '"% OR * (' })).toEqual([]);
  project.forge('forget', rule.id);
  expect(await found({ q: 'migrations' })).toEqual([]);
  expect(await found({ q: 'migrations', past: 'true' })).toEqual([rule.id]);
});

test('keeps the quote in view in a long turn', async () => {
  const session = await startedSession();
  const filler = 'The log shows a timeout here. '.repeat(60);
  await session.say(`${filler}\n\nNever edit files under generated/ (ever).\n\n${filler}`);
  await session.reply('Noted (rule): Files under generated/ are never edited.');
  const ui = await startUi(session.project);
  const fact = session.project.facts().find(({ kind }) => kind === 'constraint');
  const [{ text, quote }] = (await ui.get(`fact?id=${fact.id}`)).body.conversation;
  expect(text.slice(...quote)).toBe('Never edit files under generated/ (ever).');
  expect(text.length).toBeLessThan(800);
});

test('holds nothing between requests: a purge and a repair work beside it', async () => {
  const project = scratchProject();
  const { id } = remember(project, 'Never mention the zanzibar account', 'constraint');
  const ui = await startUi(project);
  const folder = join(project.dir, '.git', 'forge');
  await ui.act({ type: 'edit', id, fields: { text: 'Never mention zanzibar' } });
  // SQLite removes its log when the last connection closes.
  expect(readdirSync(folder)).not.toContain('forge.db-wal');

  const before = (await ui.get('overview')).body;
  project.forge('forget', id, '--purge', '--yes');
  const after = (await ui.get('overview')).body;
  expect(after.revision).not.toBe(before.revision);
  expect(JSON.stringify([after, await ui.get('facts?past=true')])).not.toContain('zanzibar');

  writeFileSync(join(folder, 'forge.db'), 'not a database'.repeat(100));
  expect(await ui.get('facts')).toEqual({ status: 503, body: { error: expect.stringContaining('doctor --fix') } });
  project.run(['doctor', '--fix', '--yes']);
  expect((await ui.get('facts')).status).toBe(200);
});
