import { delimiter, dirname } from 'node:path';
import { expect, test } from 'vitest';
import { put } from '../../support/files.mjs';
import { scratchProject } from '../../support/scratch.mjs';

test('plain init names an agent on the PATH until it is set up too', () => {
  const project = scratchProject({ init: false });
  project.env.PATH += delimiter + dirname(put(project.scratch, 'bin/codex', ''));
  expect(project.forge('init')).toContain('  forge init --agent codex\n');
  expect(project.forge('init')).not.toMatch(/--agent (?:claude|plugin)/);
  project.forge('init', '--agent', 'codex');
  expect(project.forge('init')).not.toContain('--agent codex');
});
