import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { cleanEnv } from '../support/drive.mjs';
import { CHECKOUT } from '../support/host.mjs';
import { scratchProject } from '../support/scratch.mjs';
import { talk } from './client.mjs';
import { clientBinary } from './install-client.mjs';

// With package-lock.json the client would fetch the dependencies from a registry.
const SOURCE = ['.claude-plugin', 'bin', 'hooks', 'scripts', 'skills', 'src', 'package.json', 'tsconfig.json'];

test('the plugin installs from a copy with no dist/, builds itself, and captures and recalls', async () => {
  const project = scratchProject({ init: false });
  project.forge('init', '--agent', 'plugin');
  const copy = join(project.scratch, 'a clone');
  for (const name of SOURCE) cpSync(join(CHECKOUT, name), join(copy, name), { recursive: true });
  const options = { cwd: project.dir, env: cleanEnv(project.home), extendEnv: false };
  execaSync(clientBinary(), ['plugin', 'marketplace', 'add', copy], options);
  execaSync(clientBinary(), ['plugin', 'install', 'forge@forge-recall'], options);
  symlinkSync(join(CHECKOUT, 'node_modules'), join(copy, 'node_modules'), 'junction');
  // The first run builds, which on a busy machine would outlast a hook's time limit.
  execaSync(process.execPath, [join(copy, 'hooks', 'plugin.cjs'), 'capture'], { ...options, input: '' });

  await talk(project, ["We'll use Postgres for the database.", 'Say hello.']);
  const search = { tool: 'mcp__plugin_forge_forge__forge_search', input: { query: 'database' } };
  const { sent } = await talk(project, [{ text: 'Look.', replies: [search] }], { onPermission: () => {} });
  expect(sent[0]).toContain('Postgres');
  expect(sent[1]).toContain(`"snippet":"We'll use Postgres`);
});
