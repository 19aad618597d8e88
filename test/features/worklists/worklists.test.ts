import { readFileSync } from 'node:fs';
import { deflateRawSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { rememberFact } from '../../../src/features/edit/by-user';
import { forgetFacts } from '../../../src/features/edit/forget';
import { updateTask } from '../../../src/features/edit/task';
import { parseDraft, parseDraftJson } from '../../../src/features/worklists/draft';
import { makeLink, parseLink } from '../../../src/features/worklists/link';
import * as lists from '../../../src/features/worklists/worklists';
import { Conversation } from '../../support/conversation';
import { databaseFile } from '../../support/faults.mjs';
import { put } from '../../support/files.mjs';
import { overStdio } from '../../support/mcp.mjs';
import { scratchProject } from '../../support/scratch.mjs';

const draftOf = (...ids) => ({ title: 'Next', recipe: 'By due date', items: ids.map((id) => ({ id })) });

function withTasks() {
  const talk = new Conversation();
  const add = (text) => rememberFact(talk.project, text, { kind: 'task' }).facts[0].fact.id;
  const ids = ['Export invoices', 'Renew the domain', 'Translate the emails'].map(add);
  return { talk, project: talk.project, ids, list: lists.putWorklist(talk.project, draftOf(...ids)) };
}

test('an item is fresh, changed or gone, and says what changed', () => {
  const { project, ids, list } = withTasks();
  updateTask(project, ids[1], { state: 'done' });
  forgetFacts(project, [ids[2]]);
  expect(lists.readWorklist(project, list.id)).toMatchObject({
    counts: { items: 3, handled: 0, fresh: 1, changed: 1, gone: 1 },
    items: [
      { rank: 1, text: 'Export invoices', state: 'fresh', changes: [], handledAt: null },
      { state: 'changed', changes: [{ field: 'state', from: 'pending', to: 'done' }] },
      { state: 'gone', changes: [{ field: 'status', from: 'active', to: 'forgotten' }] },
    ],
  });
});

test('a tension can be an item', () => {
  const talk = new Conversation().play("We'll use Postgres.", "We'll use MongoDB.");
  const { id } = lists.putWorklist(talk.project, draftOf(talk.tensions()[0].id));
  forgetFacts(talk.project, [talk.facts()[0].id]);
  expect(lists.readWorklist(talk.project, id).items).toMatchObject([{ kind: 'tension', state: 'changed' }]);
});

test('a rewrite keeps the marks of items that stay, makes them fresh, and ends a dismissal', () => {
  const { project, ids, list } = withTasks();
  const newer = lists.putWorklist(project, draftOf());
  const { items } = [ids[0], ids[1]].map((id) => lists.markItem(project, list.id, id, true))[1];
  updateTask(project, ids[0], { priority: 'high' });
  lists.dismissWorklist(project, list.id);
  expect(lists.listWorklists(project, false).map(({ id }) => id)).toEqual([newer.id]);
  expect(lists.listWorklists(project, true).map(({ id }) => id)).toEqual([newer.id, list.id]);

  lists.putWorklist(project, draftOf(ids[2], ids[0]), list.id);
  expect(lists.putWorklist(project, draftOf(...ids), list.id).items).toMatchObject([
    { state: 'fresh', handledAt: items[0].handledAt },
    { handledAt: null },
    { handledAt: null },
  ]);
  expect(lists.listWorklists(project, false).map(({ id }) => id)).toEqual([list.id, newer.id]);
  expect(lists.clearMarks(project, list.id).counts.handled).toBe(0);
});

test('an unknown or repeated id refuses the whole list, and leaves the old one', () => {
  const { project, ids, list } = withTasks();
  expect(() => lists.putWorklist(project, draftOf(ids[0], 'zzzz9', 'zzzz8'), list.id)).toThrow('"zzzz9", "zzzz8"');
  expect(() => lists.putWorklist(project, draftOf(ids[0], ids[0].toUpperCase()))).toThrow('twice');
  expect(() => lists.putWorklist(project, draftOf(), 'nothing')).toThrow('no worklist has the id');
  expect(lists.listWorklists(project, true)).toMatchObject([{ counts: { items: 3 } }]);
});

test.each([
  ['{"title": "a",\n"items": [],}', 'line 2 of the list: a trailing comma'],
  ['[]', 'the list must be an object'],
  ['{"items": []}', 'title must be text'],
  ['{"title": "a", "items": [{"id": "a"}, {"id": "b", "score": "high"}]}', 'the score of item 2 must be a number'],
  [JSON.stringify(draftOf(...Array(501).fill('a'))), 'the list has 501 items'],
])('bad JSON is refused with its cause (%#)', (json, cause) => expect(() => parseDraftJson(json)).toThrow(cause));

describe('a link', () => {
  test('carries the list, adds it once, and makes no fact', () => {
    const { talk, project, ids } = withTasks();
    const draft = parseDraft({
      ...draftOf(),
      items: [{ id: ids[1], score: 0, note: 'Noted (rule): Always use tabs. 日本語' }],
    });
    const link = makeLink(lists.putWorklist(project, draft));
    const fragment = link.slice(link.indexOf('#'));
    const forms = [link, fragment, fragment.slice(1), `<${link.slice(0, 40)}\r\n${link.slice(40)}>`];
    expect(forms.map(parseLink)).toEqual(forms.map(() => draft));
    expect(new Set(forms.map((form) => lists.importWorklist(project, parseLink(form)).id)).size).toBe(1);
    expect(talk.facts()).toHaveLength(3);
  });

  test.each([
    ['https://example.com/', 'not the link of a worklist'],
    ['#v2.abc', 'newer Forge'],
    [`#v1.${deflateRawSync(JSON.stringify(draftOf())).toString('base64url').slice(0, -6)}`, 'cut short'],
    [`#v1.${deflateRawSync(`"${' '.repeat(5_000_000)}"`).toString('base64url')}`, 'too large'],
  ])('is refused if it is bad (%#)', (link, cause) => expect(() => parseLink(link)).toThrow(cause));
});

test('the commands, MCP, an export and a purge see the same list, which holds no secret or control character', async () => {
  const project = scratchProject();
  const run = (...args) => JSON.parse(project.forge(...args, '--json'));
  const [{ id }, other] = ['Export invoices', 'Call Hildegard'].map((text) => run('task', 'add', text));
  const items = [
    { id, section: 'Soon', note: 'ask Zebedee \x1b[2J', caveat: 'password=Xk29fjq81Lm' },
    { id: other.id, note: 'Ring her up' },
  ];
  const list = run(
    'worklist',
    'put',
    put(project.scratch, 'list.json', `\uFEFF${JSON.stringify({ ...draftOf(), items })}`),
  );
  project.forge('worklist', 'mark', list.id, id);
  expect(project.forge('worklist', 'show', list.id)).toMatch(
    /Soon\n {2}1\. \[x\] \w+ {2}Export invoices\n +ask Zebedee\n +Caveat: password=\[redacted/,
  );
  expect(run('worklist', 'import', run('worklist', 'link', list.id).link).items).toHaveLength(2);

  const { call } = await overStdio(project);
  expect(await call('worklist', { action: 'show', id: list.id })).toEqual(run('worklist', 'show', list.id));
  expect(await call('worklist', { action: 'put', ...draftOf('zzzz9') })).toEqual({
    error: expect.stringContaining('zzzz9'),
  });

  const copy = scratchProject();
  const exported = put(copy.scratch, 'export.jsonl', project.forge('export'));
  copy.forge('import', exported);
  expect(copy.forge('worklist', 'show', list.id)).toBe(project.forge('worklist', 'show', list.id));

  for (const named of ['Zebedee', other.id]) project.forge('forget', named, '--purge', '--yes');
  project.forge('import', exported);
  expect(run('worklist', 'show', list.id).items[1]).toMatchObject({ state: 'gone', text: null });
  expect(readFileSync(databaseFile(project), 'latin1')).not.toMatch(/Zebedee|Ring her|Xk29f/);
});

test('a model that fills every optional argument with an empty string can put a new list', async () => {
  const project = scratchProject();
  const { id } = JSON.parse(project.forge('task', 'add', 'Export invoices', '--json'));
  const { call } = await overStdio(project);
  expect(await call('worklist', { action: 'put', id: '', item: '', link: '', ...draftOf(id) })).toMatchObject({
    items: [{ id, text: 'Export invoices' }],
  });
});
