// Starts the built `forge ui` and a real Chromium. The screenshot and speed scripts use this too.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { FORGE } from './host.mjs';

const BROWSER_NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
export const NO_CHROMIUM =
  'No Chromium was found. Install it (`apt-get install chromium`), or set CHROMIUM to its path.';

/** The caller stops `child`. `get` and `act` answer with `{ status, body }`. */
export async function launchUi(project, flags = ['--port', '0'], program = FORGE, node = process.execPath) {
  const child = spawn(node, [program, 'ui', '--json', ...flags], { cwd: project.dir, env: project.env });
  const failed = child.stderr.toArray().then((said) => Promise.reject(new Error(`forge ui ended: ${said.join('')}`)));
  const served = JSON.parse(await Promise.race([once(child.stdout, 'data'), failed]));
  const origin = new URL(served.url).origin;
  const call = async (path, init) => {
    // While a test blocks on a command, it cannot notice that the server has closed an idle connection.
    const headers = { authorization: `Bearer ${served.token}`, connection: 'close' };
    const response = await fetch(`${origin}/api/${path}`, { headers, ...init });
    return { status: response.status, body: await response.json() };
  };
  const act = (action) => call('actions', { method: 'POST', body: JSON.stringify(action) });
  return { ...served, child, origin, get: (path) => call(path), act };
}

export function findChromium() {
  const onPath = BROWSER_NAMES.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  return (process.env.CHROMIUM ? [process.env.CHROMIUM] : onPath).find(existsSync);
}

export async function launchChromium() {
  const executablePath = findChromium();
  if (!executablePath) throw new Error(NO_CHROMIUM);
  const { chromium } = await import('playwright-core');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}
