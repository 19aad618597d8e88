import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchProject } from '../support/scratch.mjs';
import { eventually, factById, remember, useBrowser } from '../support/ui.mjs';

const open = useBrowser();

test('the editor limits a fact, refuses a folder that does not exist, and widens the fact again', async () => {
  const project = scratchProject();
  mkdirSync(join(project.dir, 'packages/api'), { recursive: true });
  const { id } = remember(project, 'Never throw strings', 'constraint');
  const { page, texts } = await open(project);
  const click = (name) => page.getByRole('button', { name, exact: true }).click();
  await page.getByRole('link', { name: 'Facts' }).first().click();

  await click('Edit');
  await page.getByRole('textbox', { name: 'Folder' }).fill('packages/apy');
  await click('Save');
  await page.getByText('no folder or file "packages/apy"').waitFor();
  await page.getByRole('textbox', { name: 'Folder' }).fill('packages/api');
  await page.getByLabel('Audience').selectOption('personal');
  await click('Save');
  await eventually(() => texts('.row .tag')).toEqual(['in packages/api', 'personal']);

  await click('Edit');
  await page.getByRole('textbox', { name: 'Folder' }).fill('');
  await click('Save');
  await eventually(() => texts('.row .tag')).toEqual(['personal']);
  expect(factById(project, id).appliesTo).toBeUndefined();
});
