import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { git } from '../support/files.mjs';
import { scratchProject, startedSession } from '../support/scratch.mjs';
import { eventually, factById, fakeBrowser, remember, startUi, startUiOnTerminal, useBrowser } from '../support/ui.mjs';

const open = useBrowser();

const focusedText = (page) => page.evaluate(() => document.activeElement.textContent);

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function projectWithTension() {
  const session = await startedSession();
  await session.say('Never use floats for tax rates.');
  await session.say("Let's use floats for tax rates.");
  return session.project;
}

test('shows each brief exactly as the model gets it, with its budget', async () => {
  const session = await startedSession();
  await session.say("Never edit files under generated/. Let's use Postgres. We need to add CSV export later.");
  const { page, texts } = await open(session.project);
  const occasions = { start: 'Session start', compaction: 'After compaction', subagent: 'Subagent' };
  for (const [occasion, name] of Object.entries(occasions)) {
    const { text, limit } = JSON.parse(session.project.forge('brief', '--for', occasion, '--json'));
    await page.getByRole('link', { name }).click();
    await eventually(() => texts('pre')).toEqual([text]);
    expect((await texts('.budget')).join()).toContain(
      `${text.length.toLocaleString('en')} of ${limit.toLocaleString('en')} characters`,
    );
  }
});

test('takes the token out of the address, and survives a reload and a restart', async () => {
  const project = scratchProject();
  remember(project, 'Billing export', 'task');
  const { ui, page, texts } = await open(project);
  expect(page.url()).toBe(`${ui.origin}/`);
  await press(page, '4');
  await page.reload();
  await eventually(() => texts('.row .fact-link')).toEqual(['Billing export']);

  ui.child.kill();
  await page.getByText('Forge has stopped').waitFor();
  await press(page, 'j', 'd');
  await page.getByText('That was not saved').waitFor();
  const restarted = await startUi(project, ['--port', String(ui.port)]);
  await page.getByText('no valid token').waitFor();
  await page.goto(restarted.url);
  await eventually(() => texts('[role=alert]')).toEqual([]);
  expect(await texts('.row .fact-link')).toEqual(['Billing export']);
  expect(page.url()).toBe(`${ui.origin}/#tasks`);
});

test.runIf(process.platform === 'linux')(
  'opens from the ticket that the browser was given, and after a reload',
  async () => {
    const project = scratchProject();
    const page = await (await open(project)).page.context().newPage();
    const { program, opened } = fakeBrowser(project);
    project.env.BROWSER = program;
    const { origin } = await startUiOnTerminal(project);
    await eventually(opened).toContain('#ticket=');
    await page.goto(opened());
    await page.getByText('Nothing to tell yet').waitFor();
    expect(page.url()).toBe(`${origin}/`);
    await page.reload();
    await page.getByText('Nothing to tell yet').waitFor();
  },
);

test('searches, approves, edits, forgets and undoes by keyboard alone', async () => {
  const project = scratchProject();
  const rule = remember(project, 'Never edit generated files', 'constraint');
  const { id, text } = remember(project, 'Use Postgres for the database', 'decision');
  const { page, texts } = await open(project);
  const toast = (words) => page.getByRole('status').getByText(words).waitFor();

  await press(page, '/');
  await page.keyboard.type('postg');
  await eventually(() => texts('.row .fact-link')).toEqual([text]);
  await press(page, 'Enter', 'a');
  await toast('Approved');
  expect(factById(project, id).commitment).toBe('decided');

  await press(page, 'e');
  await page.keyboard.type(' and for jobs');
  await press(page, 'Enter');
  await toast('Saved');
  expect(factById(project, id)).toMatchObject({ text: `${text} and for jobs`, commitment: 'decided' });

  await press(page, '/', 'Control+a', 'Backspace');
  await eventually(() => texts('.row')).toHaveLength(2);
  await press(page, 'Enter', 'f');
  await toast('Forgotten');
  expect(factById(project, rule.id).status).toBe('forgotten');
  await eventually(() => focusedText(page)).toBe(`${text} and for jobs`);

  for (const event of ['forgotten', 'edited', 'approved']) {
    await press(page, 'u');
    await toast(`No longer ${event}`);
  }
  expect(project.facts()).toMatchObject([{ id: rule.id }, { text, commitment: 'leaning' }]);
});

test('shows a quote in its conversation with its history, and returns focus on closing', async () => {
  const session = await startedSession();
  await session.say('How should we queue the emails?');
  await session.reply('A table would do.');
  await session.say('Fine. Never edit files under generated/.');
  await session.reply('I will not.');
  const [{ id }] = session.project.facts();
  session.project.forge('edit', id, 'Never edit generated code');
  const { page, texts } = await open(session.project);

  await page.locator('pre').waitFor();
  await press(page, 'j', 'Enter');
  await eventually(() => texts('.conversation p')).toEqual([
    'How should we queue the emails?',
    'A table would do.',
    'Fine. Never edit files under generated/.',
    'I will not.',
  ]);
  expect(await texts('mark')).toEqual([factById(session.project, id).quote]);
  expect(await texts('.history strong')).toEqual(['Added', 'Edited']);
  await press(page, 'Escape');
  await eventually(() => focusedText(page)).toContain(`[${id}]`);
});

test("shows a teammate's fact as theirs, with its file", async () => {
  const [theirs, ours] = [scratchProject(), scratchProject()];
  git(theirs, 'config', 'user.name', 'Teammate');
  const { id } = remember(theirs, 'Never edit generated files', 'constraint');
  theirs.forge('share', id, '--yes');
  cpSync(join(theirs.dir, 'project-memory'), join(ours.dir, 'project-memory'), { recursive: true });
  await startedSession(ours);
  const { page, texts } = await open(ours);

  await page.getByRole('link', { name: 'Never edit generated files' }).click();
  await eventually(() => texts('figcaption')).toEqual([expect.stringContaining('Shared by Teammate')]);
  expect(await texts('aside > code')).toEqual([factById(ours, id).sharedIn]);
  expect(await texts('.history strong')).toContain('Shared');
});

test('keeps the draft and gives the reason when an edit is refused', async () => {
  const project = scratchProject();
  const { id } = remember(project, 'Billing export', 'lesson');
  const { page, texts } = await open(project);
  await press(page, '2');
  await page.getByRole('button', { name: 'Edit' }).click();
  await page.getByLabel('Wording').fill('long '.repeat(500));
  await press(page, 'Enter');
  await eventually(() => texts('[role=alert]')).toEqual([expect.stringContaining('at most 2000 characters')]);
  expect(await page.getByLabel('Wording').inputValue()).toHaveLength(2500);

  await page.getByLabel('Wording').fill('Billing export');
  await page.locator('[name=kind]').selectOption('task');
  await page.locator('[name=priority]').selectOption('high');
  await page.getByLabel('Due').fill('2030-01-31');
  await page.getByRole('button', { name: 'Save' }).click();
  await page.getByText('Saved.').waitFor();
  expect(factById(project, id)).toMatchObject({ kind: 'task', priority: 'high', due: '2030-01-31' });
});

test('sets a tension side by side, and answers it in each way', async () => {
  const project = await projectWithTension();
  const [older, newer] = project.facts().map(({ id }) => id);
  const { page } = await open(project);
  await press(page, '3');
  await page.locator('.tension').waitFor();
  const [left, right] = await Promise.all([0, 1].map((index) => page.locator('.side').nth(index).boundingBox()));
  expect(right.y).toBe(left.y);

  for (const [name, status, standing] of [
    ['Acknowledge', 'acknowledged', [older, newer]],
    ['Keep both', 'resolved', [older, newer]],
    ['Keep the older', 'resolved', [older]],
    ['Keep the newer', 'resolved', [newer]],
  ]) {
    await page.getByRole('button', { name }).click();
    const undo = page.getByRole('status').getByRole('button', { name: 'Undo' });
    await undo.waitFor();
    expect(JSON.parse(project.forge('tensions', '--all', '--json'))).toMatchObject([{ status }]);
    expect(project.facts().map(({ id }) => id)).toEqual(standing);
    await undo.click();
    await page.getByText('No longer').waitFor();
  }
});

test('starts, finishes and drops tasks, with focus following the task', async () => {
  const project = scratchProject();
  const second = remember(project, 'Write the changelog', 'task');
  const first = remember(project, 'Billing export', 'task');
  const { page, texts } = await open(project);
  await press(page, '4');
  await page.locator('.row').first().waitFor();

  await press(page, 'j', 'j', 's');
  await eventually(() => texts('.group h2')).toEqual(['In progress', 'Pending']);
  expect(await focusedText(page)).toBe(second.text);
  await press(page, 'd');
  await eventually(() => texts('.row .fact-link')).toEqual([first.text]);
  await press(page, 'x');
  await page.getByText('No tasks here').waitFor();
  await page.getByRole('link', { name: 'Closed' }).click();
  await eventually(() => texts('.group h2')).toEqual(['Done', 'Dropped']);
  expect(project.facts('--all').map(({ state }) => state)).toEqual(['done', 'dropped']);
});

test('shows what hooks add while it is open, and what a compaction dropped', async () => {
  const session = await startedSession();
  const { page, texts } = await open(session.project);
  await press(page, '5');
  await page.getByText('No sessions yet').waitFor();
  await session.say("Let's use Postgres for the database.");
  await session.say('Never edit files under generated/.');
  await session.compact('The user chose to use Postgres for the database.');

  await eventually(() => texts('.outcome')).toEqual(['The summary dropped 1 of 2 facts; Forge restored 1.']);
  expect(await texts('.timeline h2')).toEqual(["Let's use Postgres for the database."]);
  await page.getByRole('link', { name: /under generated/ }).click();
  await eventually(() => texts('aside h2')).toEqual([expect.stringContaining('Never edit files')]);
});

test('pages through every fact once, across kinds', async () => {
  const session = await startedSession();
  const name = (index) => `${'bcdfghjklm'[index % 10]}o${'nprstvwz'[Math.floor(index / 10)]}ak`;
  for (let index = 0; index < 60; index += 2)
    await session.say(`Never import ${name(index)}. We need to add ${name(index + 1)} later.`);
  const all = session.project.facts().map(({ id }) => id);
  expect(all.length).toBeGreaterThan(50);
  const { page, texts } = await open(session.project);

  await press(page, '2');
  await eventually(() => texts('.row')).toHaveLength(50);
  const firstPage = await texts('.row .labels code');
  await press(page, ']');
  await eventually(() => texts('.row')).toHaveLength(all.length - 50);
  expect([...firstPage, ...(await texts('.row .labels code'))].sort()).toEqual(all.sort());
});

test('shows markup as text', async () => {
  const markup = '<img src=x onerror=alert(1)><b>bold</b>';
  const session = await startedSession();
  await session.say(`The page shows ${markup} now.\n\nNever write raw HTML in a template.`);
  await session.reply(`<script>alert(2)</script>${markup}`);
  remember(session.project, `Remove ${markup}`, 'task');
  const { page } = await open(session.project);
  const expectInert = async (selector) => {
    await page.locator(selector).getByText(markup).first().waitFor();
    expect(await page.locator(':is(main, aside) :is(img, b, script)').count()).toBe(0);
  };
  for (const [key, selector] of Object.entries({ 1: 'pre', 4: '.row', 5: '.timeline' })) {
    await press(page, key);
    await expectInert(selector);
  }
  await press(page, '2');
  await page.getByRole('link', { name: 'Never write' }).click();
  await expectInert('.conversation .agent');
});

test('fits a narrow screen, in the dark', async () => {
  const project = await projectWithTension();
  remember(project, `Rename ${'x'.repeat(200)}`, 'task');
  const { page } = await open(project, { viewport: { width: 320, height: 640 }, colorScheme: 'dark' });
  const overflow = () =>
    page.evaluate(() => [...document.querySelectorAll('html, main, aside')].some((e) => e.scrollWidth > e.clientWidth));
  for (const [key, selector] of Object.entries({
    1: 'pre',
    2: '.chips',
    3: '.side',
    4: '.row',
    5: '.when',
    6: '.empty',
    7: '.side',
    8: '.branch',
  })) {
    await press(page, key);
    await page.locator(selector).first().waitFor();
    expect(await overflow(), selector).toBe(false);
  }
  await press(page, '2');
  await page.getByRole('link', { name: 'Never use floats for tax rates' }).click();
  await page.locator('mark').waitFor();
  expect([await overflow(), await page.locator('main').isVisible()]).toEqual([false, false]);
  await press(page, 'Escape');
  await eventually(() => focusedText(page)).toContain('Never use floats for tax rates');

  const ground = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
  expect(await ground()).toBeLessThan(50);
  await page.emulateMedia({ colorScheme: 'light' });
  expect(await ground()).toBeGreaterThan(200);
});
