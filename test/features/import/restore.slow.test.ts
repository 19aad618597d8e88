import { expect, test } from 'vitest';
import { put } from '../../support/files.mjs';
import { scratchProject, startedSession, storedTurns } from '../../support/scratch.mjs';
import { imported, skippedIn, textsOf } from '../../support/transcripts.mjs';

const RULE = 'Never edit files under generated/.';
const idOf = (project, word) => project.facts().find(({ text }) => text.includes(word)).id;
const saved = (project, text = project.forge('export')) => put(project.scratch, 'export.jsonl', text);

/** A memory with every sort of record and most sorts of event. */
async function livedIn() {
  const session = await startedSession();
  const { project } = session;
  project.forge('init', 'Invoices');
  for (const prompt of ["We'll use Postgres for the database.", RULE, 'Use Jest for tests.']) await session.say(prompt);
  session.write({
    type: 'user',
    message: { content: [{ type: 'tool_result' }] },
    toolUseResult: { structuredPatch: [], filePath: 'a.ts' },
  });
  await session.reply('Done.');
  await session.compact('Postgres is the database.');
  await session.say('Actually, use Vitest instead of Jest for tests.');
  project.forge('lock', 'postgres');
  await session.say('Switch to MySQL for the database.');
  project.forge('edit', idOf(project, 'generated'), '--reason', 'the build writes them');
  project.forge('task', 'done', JSON.parse(project.forge('task', 'add', 'Billing export', '--json')).id);
  project.forge('remember', 'No Zanzibar widgets in this project');
  project.forge('forget', idOf(project, 'Zanzibar'), '--purge', '--yes');
  project.forge('remember', 'A slip');
  project.forge('undo');
  await session.end();
  return session;
}

test('an export restores the memory whole, and only once', async () => {
  const { project, transcript } = await livedIn();
  const copy = scratchProject();
  const file = saved(project);
  expect(imported(copy, file)).toMatchObject({ exports: 1, skipped: [] });
  for (const command of [['export'], ['list', '--all', '--json'], ['tensions', '--json'], ['compactions'], ['brief']])
    expect(copy.forge(...command)).toBe(project.forge(...command));
  expect(copy.forge('search', 'generated')).toContain(RULE);

  expect(imported(copy, file, transcript)).toMatchObject({ turns: 0, facts: {} });
  expect(copy.forge('export')).toBe(project.forge('export'));
});

test('on top of the same transcript, it brings the approvals and doubles nothing', async () => {
  const { project, transcript } = await livedIn();
  const copy = scratchProject();
  imported(copy, transcript);
  imported(copy, saved(project));
  expect(storedTurns(copy)).toEqual(storedTurns(project));
  expect(textsOf(copy, '--all')).toEqual(textsOf(project, '--all'));
  expect(copy.facts('--all')[0].commitment).toBe('locked');
  expect(copy.facts().find(({ text }) => text === RULE).reason).toBe('the build writes them');
});

test('a fact whose id is taken gets another, with its history', () => {
  const [project, other] = [scratchProject(), scratchProject()];
  project.forge('remember', "We'll use Stripe for payments.");
  project.forge('approve', 'stripe');
  other.forge('remember', RULE);
  const file = saved(project, project.forge('export').replaceAll(idOf(project, 'Stripe'), idOf(other, 'generated')));
  for (const _ of [1, 2]) imported(other, file);
  expect(other.facts()).toMatchObject([
    { text: RULE },
    { text: expect.stringMatching(/Stripe/), commitment: 'decided' },
  ]);
  expect(other.facts()[0].commitment).toBeUndefined();
});

test('an older export does not bring back what was purged since', async () => {
  const session = await startedSession();
  const { project } = session;
  await session.say('No Zanzibar widgets in this project.');
  await session.reply('Zanzibar widgets are out.');
  project.forge('remember', 'Quokka builds need two approvals');
  const file = saved(project);
  for (const { id } of project.facts()) project.forge('forget', id, '--purge', '--yes');
  expect(skippedIn(imported(project, file))).toEqual({ purged: 4 });
  expect(project.forge('export')).not.toMatch(/zanzibar|quokka/i);
});

test('reads what PowerShell saves, and names the first line that is damaged', () => {
  const [project, copy] = [scratchProject(), scratchProject()];
  for (const text of [RULE, 'Déployer le vendredi est interdit', 'Use tabs']) project.forge('remember', text);
  const lines = project.forge('export').replace('"confidence":1', '"confidence":"high"').trimEnd().slice(0, -9);
  const file = saved(project, Buffer.from(`\ufeff${lines.replaceAll('\n', '\r\n')}`, 'utf16le'));
  const report = imported(copy, file);
  expect([skippedIn(report), report.damagedFiles]).toEqual([{ invalid: 1, unfinished: 1 }, [{ path: file, line: 2 }]]);
  expect(textsOf(copy)).toEqual(['Déployer le vendredi est interdit']);
});

test('an export from a newer Forge is refused, with the cure', () => {
  const project = scratchProject();
  const { status, stderr } = project.run(['import', saved(project, '{"record":"forge","format":99,"name":"x"}\n')]);
  expect([status, stderr]).toEqual([1, expect.stringContaining('from a newer Forge. Upgrade')]);
});
