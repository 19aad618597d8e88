import { expect, test } from 'vitest';
import { scratchProject } from '../support/scratch.mjs';
import { talk } from './client.mjs';

test("the client's own transcripts are imported at init, and a live compaction is counted once", async () => {
  const project = scratchProject({ init: false });
  await talk(project, ["We'll use Postgres for the database.", 'Say hello.', '/compact', 'Carry on.']);
  expect(project.forge('init', '--yes')).toContain('with 1 compaction');
  const { sent } = await talk(project, ['Never edit files under generated/.', '/compact', 'Carry on.']);
  expect(sent[0]).toContain("We'll use Postgres for the database.");

  expect(project.forge('import')).toContain('Nothing was new.');
  const rule = { text: 'Never edit files under generated/.' };
  expect(JSON.parse(project.forge('compactions', '--json'))).toMatchObject([
    { live: false, kept: [], dropped: [{ kind: 'decision' }], restored: [] },
    { live: true, kept: [], dropped: [rule], restored: expect.arrayContaining([expect.objectContaining(rule)]) },
  ]);
});
