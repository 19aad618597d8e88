import { spawn } from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished } from 'vitest';
import { put } from './files.mjs';
import { FORGE } from './host.mjs';
import { findChromium, launchChromium, launchUi, NO_CHROMIUM } from './launch-ui.mjs';

const WAIT = { timeout: 20_000 };

/** `forge ui` on a free port, stopped when the test ends. */
export async function startUi(project, flags, program) {
  const ui = await launchUi(project, flags, program);
  onTestFinished(() => ui.child.kill('SIGKILL'));
  return ui;
}

/** `forge ui` with a terminal, which util-linux's `script` gives it. */
export async function startUiOnTerminal(project, flags = '') {
  const command = `exec "${process.execPath}" "${FORGE}" ui --json --port 0 ${flags}`;
  const child = spawn('script', ['-qec', command, '/dev/null'], { cwd: project.dir, env: project.env });
  onTestFinished(() => child.kill());
  let output = '';
  child.stdout.on('data', (chunk) => {
    output += chunk;
  });
  await eventually(() => output).toContain('\n');
  const { url, token } = JSON.parse(output.split('\n')[0]);
  return { origin: new URL(url).origin, token, printed: () => output };
}

/** A program named xdg-open in the scratch folder, which writes down the address that it was given. */
export function fakeBrowser(project) {
  const log = join(project.scratch, 'opened');
  const program = put(project.scratch, 'xdg-open', `#!/bin/sh\necho "$1" >> "${log}"\n`);
  chmodSync(program, 0o755);
  return { program, opened: () => (existsSync(log) ? readFileSync(log, 'utf8').trim() : '') };
}

export const remember = (project, text, kind) => JSON.parse(project.forge('remember', text, '--kind', kind, '--json'));

export const factById = (project, id) => JSON.parse(project.forge('why', id, '--json'));

export const eventually = (read) => expect.poll(read, WAIT);

/** Gives a file one browser. Every page must run without a script error, a breach of its policy or an outside request. */
export function useBrowser() {
  let browser;
  // CI must have a browser. Elsewhere the rest of the suite should not wait for one to be installed.
  const isSkipped = !process.env.CI && !findChromium();
  if (isSkipped) console.warn(`The page's tests are skipped. ${NO_CHROMIUM}`);
  beforeAll(async () => {
    if (!isSkipped) browser = await launchChromium();
  });
  beforeEach(({ skip }) => skip(isSkipped, NO_CHROMIUM));
  afterAll(() => browser?.close());

  return async function open(project, options = {}) {
    const ui = await startUi(project);
    const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
    const page = await context.newPage();
    const faults = [];
    page.on('pageerror', ({ message }) => faults.push(message));
    page.on('console', (message) => /Content.Security|Trusted/i.test(message.text()) && faults.push(message.text()));
    page.on('request', (request) => {
      const isSafe = request.url().startsWith(ui.origin) && !request.headers().referer;
      if (!isSafe) faults.push(request.url());
    });
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    await page.goto(ui.url);
    await page.getByRole('heading', { name: 'Brief' }).waitFor();
    return { ui, page, texts: (selector) => page.locator(selector).allTextContents() };
  };
}
