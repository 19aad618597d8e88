import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Access } from '../../../src/entry/web/access';
import { FORGE } from '../../support/host.mjs';
import { scratchProject } from '../../support/scratch.mjs';
import { eventually, fakeBrowser, startUi, startUiOnTerminal } from '../../support/ui.mjs';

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

describe.runIf(process.platform === 'linux')('on a terminal', () => {
  test('opens the browser with a ticket and no token, but not with --no-open', async () => {
    const project = scratchProject();
    const { program, opened } = fakeBrowser(project);
    project.env.BROWSER = program;
    await startUi(project);
    await startUiOnTerminal(project, '--no-open');
    const { origin, token } = await startUiOnTerminal(project);
    await eventually(opened).toMatch(new RegExp(`^${origin}/#ticket=\\w+$`));
    expect(opened()).not.toContain(token);

    const ticket = opened().split('=')[1];
    const redeem = (secret) => fetch(`${origin}/ticket/${secret}`, { method: 'POST' });
    const statusWith = async (secret) =>
      (await fetch(`${origin}/api/overview`, { headers: { authorization: `Bearer ${secret}` } })).status;
    expect([await statusWith(ticket), (await redeem('wrong')).status]).toEqual([401, 401]);
    const exchanged = await (await redeem(ticket)).json();
    expect(await statusWith(exchanged.token)).toBe(200);
    expect([(await redeem(ticket)).status, (await redeem(ticket)).status]).toEqual([401, 401]);
    expect([await statusWith(exchanged.token), await statusWith(token)]).toEqual([401, 200]);
  });

  test("opens the system's browser if BROWSER is not set", async () => {
    const project = scratchProject();
    const { opened } = fakeBrowser(project);
    project.env.PATH = `${project.scratch}:${project.env.PATH}`;
    await startUiOnTerminal(project);
    await eventually(opened).toContain('#ticket=');
  });

  test('says so, and goes on serving, if the browser cannot be started', async () => {
    const project = scratchProject();
    project.env.BROWSER = join(project.scratch, 'missing');
    const { origin, printed } = await startUiOnTerminal(project);
    await eventually(printed).toContain('Open the address above');
    expect((await fetch(origin)).status).toBe(200);
  });
});

test('a ticket expires after a minute', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const access = new Access();
  const ticket = access.issueTicket();
  vi.advanceTimersByTime(61_000);
  expect(access.redeemTicket(ticket)).toBeUndefined();
  expect([...access.acceptedTokens]).toEqual([access.printedToken]);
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
