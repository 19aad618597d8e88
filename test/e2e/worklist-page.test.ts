import { expect, test } from 'vitest';
import { scratchProject } from '../support/scratch.mjs';
import { eventually, useBrowser } from '../support/ui.mjs';

const open = useBrowser();

test('a link opens as a list of plain text, whose items are ticked off by mouse and keys', async () => {
  const project = scratchProject();
  const run = (args, input) => JSON.parse(project.run([...args, '--json'], { input }).stdout);
  const note = '<img src=x onerror="document.title=1">';
  const items = ['Export invoices', 'Renew the domain', 'Translate the emails'].map((text) => ({
    id: run(['task', 'add', text]).id,
    note,
  }));
  const original = run(['worklist', 'put', '-'], JSON.stringify({ title: note, recipe: 'By age', items }));
  const { link } = run(['worklist', 'link', original.id]);
  const { ui, page, texts } = await open(project);

  await page.goto(`${ui.origin}/${new URL(link).hash}`);
  await eventually(() => texts('h1')).toEqual([note]);
  expect(await page.locator('main img').count()).toBe(0);
  await page.getByLabel('Item 1 is handled').click();
  for (const key of ['j', 'd', 'j', 'd', 'd']) await page.keyboard.press(key);
  await page.getByText('2 of 3 handled').waitFor();
  const [imported] = run(['worklist', 'list']);
  await eventually(() =>
    run(['worklist', 'show', imported.id]).items.map(({ handledAt }) => handledAt !== null),
  ).toEqual([true, true, false]);

  project.forge('task', 'start', items[2].id);
  await page.getByText('state pending → in progress').waitFor();
  await page.goto(`${ui.origin}/#v1.broken`);
  await page.getByText('cut short').waitFor();
});

test('a link waits in a tab that has no token, and its tension opens alone', async () => {
  const project = scratchProject();
  const run = (args, input) => JSON.parse(project.run([...args, '--json'], { input }).stdout);
  for (const name of ['floats for tax rates', 'mocks for database tests']) {
    project.forge('turn', `Never use ${name}.`);
    project.forge('turn', `Let's use ${name}.`);
  }
  const [, { id }] = run(['tensions']);
  const list = run(['worklist', 'put', '-'], JSON.stringify({ title: 'Settle', recipe: 'By age', items: [{ id }] }));
  const { ui, page, texts } = await open(project);
  await page.evaluate(() => localStorage.clear());

  await page.goto(`${ui.origin}/${new URL(run(['worklist', 'link', list.id]).link).hash}`);
  await page.getByText('This tab has no token').waitFor();
  await page.getByText('This link holds a worklist').waitFor();
  await page.goto(ui.url);
  await page.getByRole('link', { name: 'against' }).click();
  await eventually(() => texts('.tension header code')).toEqual([id]);
});
