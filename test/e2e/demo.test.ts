import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT } from '../support/host.mjs';
import { scratchProject } from '../support/scratch.mjs';

test('the demo shows the note reaching the model in a new session, and leaves nothing behind', () => {
  const { home, env } = scratchProject({ init: false });
  const options = { cwd: home, env: { ...env, TMPDIR: home }, encoding: 'utf8' };
  const output = execFileSync(process.execPath, [join(CHECKOUT, 'scripts', 'demo.mjs')], options);
  expect(output.split('\n\n')[0]).toContain('scripted');
  expect(output.match(/\/compact .*Forge restored 1 fact/g)).toHaveLength(3);
  expect(output.split('A new session').at(-1)).toMatch(/whole cents.* \[\w+\]$/m);
  expect(readdirSync(home)).toEqual([]);
});
