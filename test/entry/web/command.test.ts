import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { put } from '../../support/files.mjs';
import { FORGE } from '../../support/host.mjs';
import { scratchProject } from '../../support/scratch.mjs';
import { eventually, startUi } from '../../support/ui.mjs';

/** A stand-in for the browser, which writes down the address that it was given. */
function fakeBrowser(project) {
  const opened = join(project.scratch, 'opened');
  project.env.BROWSER = put(project.scratch, 'browser', `#!/bin/sh\necho "$1" >> "${opened}"\n`);
  chmodSync(project.env.BROWSER, 0o755);
  return () => (existsSync(opened) ? readFileSync(opened, 'utf8').trim() : '');
}

async function printedUrl(child) {
  onTestFinished(() => child.kill());
  return /http:\S+/.exec(String(await once(child.stdout, 'data')))?.[0];
}

test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('prints its address, and exits cleanly on %s', async (signal) => {
  const project = scratchProject();
  const child = spawn(process.execPath, [FORGE, 'ui', '--port', '0', '--yes'], { cwd: project.dir, env: project.env });
  const url = await printedUrl(child);
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#token=[0-9a-f]{48}$/);
  expect((await fetch(url)).status).toBe(200);
  child.kill(signal);
  expect(await once(child, 'exit')).toEqual([0, null]);
});

// The flags are those of util-linux's `script`, which gives a command a terminal.
test.runIf(process.platform === 'linux')('opens the browser only on a terminal, and not with --no-open', async () => {
  const project = scratchProject();
  const opened = fakeBrowser(project);
  const onTerminal = (flags) => {
    const command = `exec "${process.execPath}" "${FORGE}" ui --port 0 ${flags}`;
    return printedUrl(spawn('script', ['-qec', command, '/dev/null'], { cwd: project.dir, env: project.env }));
  };
  await startUi(project);
  await onTerminal('--no-open');
  const url = await onTerminal('');
  await eventually(opened).toBe(url);
});

test('moves on from a busy default port, with a token of its own', async () => {
  const project = scratchProject();
  const first = await startUi(project, []);
  const second = await startUi(project, []);
  expect(second.port).not.toBe(first.port);
  expect(second.token).not.toBe(first.token);
  expect((await second.get('overview')).body.name).toBe('my app');
});

test('refuses a busy port that was asked for, and one that is no port', async () => {
  const project = scratchProject();
  const holder = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void holder.close());
  await once(holder, 'listening');
  const busy = project.run(['ui', '--port', String(holder.address().port)]);
  expect(busy).toMatchObject({ status: 1, stdout: '', stderr: expect.stringMatching(/already in use.*--port/) });
  expect(project.run(['ui', '--port', 'x'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('0 to 65535'),
  });
});

test('says what to do outside a project', () => {
  const { status, stderr } = scratchProject({ init: false }).run(['ui', '--port', '0']);
  expect(status).toBe(1);
  expect(stderr).toBe('forge: this folder is not in a Forge project. Run `forge init` in your project first.\n');
});

test('serves the whole page from the runtime that init copied', async () => {
  const project = scratchProject();
  const ui = await startUi(project, undefined, join(project.home, '.forge', 'runtime', 'bin', 'forge.js'));
  const html = await (await fetch(ui.origin)).text();
  const paths = [...html.matchAll(/(?:src|href)="([^"]+)"/g)].map(([, path]) => path);
  expect(paths).toHaveLength(3);
  for (const path of paths) expect((await (await fetch(ui.origin + path)).text()).length).toBeGreaterThan(100);
  expect((await ui.get('overview')).status).toBe(200);
});
