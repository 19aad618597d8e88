import { expect, test } from 'vitest';
import { importGuesses } from '../support/guesses.mjs';
import { scratchProject, startedSession } from '../support/scratch.mjs';
import { eventually, factById, remember, useBrowser } from '../support/ui.mjs';

const open = useBrowser();

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function openGuesses(count) {
  const project = scratchProject();
  importGuesses(project, count);
  const opened = await open(project);
  await press(opened.page, '7');
  await opened.page.locator('.row').first().waitFor();
  const listPast = async () => (await opened.ui.get('facts?past=true')).body.ids.sort();
  return { ...opened, project, listPast, ids: await opened.texts('.row .labels code') };
}

test('200 guesses are dealt with in a few keys, and one undo brings them back', async () => {
  const { page, project, ids } = await openGuesses(200);
  await press(page, 'j', 'Shift+J', 'Shift+J', 'a');
  await page.getByText('Kept 3 facts.').waitFor();
  await press(page, '*', 'f');
  await page.getByText('Forgot 197 facts.').waitFor();
  await page.getByText('No guesses').waitFor();
  expect(
    project
      .facts()
      .map(({ id, guess }) => [id, guess])
      .sort(),
  ).toEqual(
    ids
      .slice(0, 3)
      .sort()
      .map((id) => [id, undefined]),
  );
  await press(page, 'u');
  await page.getByText('Select all 197').waitFor();

  await page.locator('.tick input').nth(1).click();
  await page
    .locator('.tick input')
    .nth(4)
    .click({ modifiers: ['Shift'] });
  await press(page, 'm');
  await page.getByLabel('Audience').selectOption('personal');
  await page.getByRole('button', { name: 'Apply' }).click();
  await page.getByText('Rescoped 4 facts.').waitFor();
});

test('quick keys and clicks all apply, and a forgotten fact is restored', async () => {
  const { page, ids, listPast } = await openGuesses(10);
  await press(page, 'j', 'f', 'f', 'f');
  for (const _ of [1, 2]) await page.getByRole('button', { name: 'Forget' }).first().click();
  await eventually(listPast).toEqual(ids.slice(0, 5).sort());

  await press(page, '2');
  await page.getByRole('link', { name: 'Past' }).click();
  await page.getByRole('button', { name: 'Restore' }).first().waitFor();
  await press(page, 'j', 'r');
  await eventually(listPast).toHaveLength(4);
});

test('after the open fact is forgotten, j opens the next, and f acts on that', async () => {
  const { page, texts, ids, listPast } = await openGuesses(6);
  await press(page, 'j', 'j', 'Enter');
  await page.locator('.subject').waitFor();
  await press(page, 'f');
  await page.locator('.subject').getByText('Restore').waitFor();
  await press(page, 'j');
  await eventually(() => texts('.subject .labels code')).toEqual([ids[2]]);
  await press(page, 'f');
  await eventually(listPast).toEqual([ids[1], ids[2]].sort());
});

test('a draft outlasts a reload, and shows an edit that was made elsewhere', async () => {
  const project = scratchProject();
  const { id } = remember(project, 'Use Postgres', 'decision');
  const { page } = await open(project);
  await press(page, '2');
  await page.getByRole('button', { name: 'Edit' }).click();
  await page.keyboard.type(' for jobs');
  await page.reload();
  project.forge('edit', id, 'Use Postgres 17');
  await page.getByRole('alert').getByText('Use Postgres 17').waitFor();
  await press(page, 'Enter');
  expect(await page.getByLabel('Wording').inputValue()).toBe('Use Postgres for jobs');
  expect(factById(project, id).text).toBe('Use Postgres 17');
  await page.getByRole('button', { name: 'Save mine' }).click();
  await page.getByText('Saved.').waitFor();
  expect(factById(project, id).text).toBe('Use Postgres for jobs');
});

test('ids in a brief are links, a locked decision is replaced only when confirmed, and the timeline keeps it', async () => {
  const session = await startedSession();
  const { project } = session;
  await session.say("We'll use Postgres for the database.");
  project.forge('lock', 'postgres');
  await session.compact('Invoices.');
  await session.say('Actually, switch to MySQL for the database instead.');
  const [locked, newer] = project.facts().map(({ id }) => id);
  const [tension] = JSON.parse(project.forge('tensions', '--json'));
  const { ui, page, texts } = await open(project);

  await page.getByRole('link', { name: tension.id, exact: true }).click();
  await page.locator('.tension').waitFor();
  await press(page, 'j', 'n');
  await page.getByText('Replace a locked decision?').waitFor();
  expect((await ui.act({ type: 'resolve', id: tension.id, keep: newer })).body.error).toMatch(/locked/);
  await press(page, 'Tab', 'Enter');
  await page.getByText('Kept the newer.').waitFor();
  expect(factById(project, locked).status).toBe('superseded');

  project.forge('forget', locked, newer);
  await press(page, '5');
  await eventually(() => texts('.dropped li')).toEqual([expect.stringMatching(/Postgres.*forgotten since/)]);
});

test('a long recall is shown part by part', async () => {
  const session = await startedSession();
  for (const word of ['ledger', 'invoice', 'export', 'report', 'search', 'import'])
    await session.say(
      Array.from(
        { length: 30 },
        (_, step) => `Look at step ${step} of the ${word} page and tell me what it does.`,
      ).join(' '),
    );
  const { parts } = JSON.parse(session.project.forge('brief', '--for', 'compaction', '--json'));
  expect(parts.length).toBeGreaterThan(1);
  const { page, texts } = await open(session.project);
  await page.getByRole('link', { name: 'After compaction' }).click();
  await eventually(() => texts('.part pre')).toEqual(parts);
});
