import { spawn } from 'node:child_process';

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['cmd', '/c', 'start', ''],
};

/** Detached, so that stopping Forge leaves the browser open. */
export function openBrowser(url: string): void {
  const { BROWSER } = process.env;
  const [opener = 'xdg-open', ...flags] = BROWSER ? [BROWSER] : (OPENERS[process.platform] ?? []);
  spawn(opener, [...flags, url], { stdio: 'ignore', detached: true })
    .on('error', () => console.error(`forge: cannot start ${opener}. Open the address above in a browser.`))
    .unref();
}
