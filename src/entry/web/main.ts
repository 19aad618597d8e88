import { spawn } from 'node:child_process';
import open from 'open';
import { toOneLine } from '../../lib/text/controls';
import { nameOf } from '../../workspace/open';
import { DEFAULT_PAGE_PORT } from '../../workspace/page-port';
import { parsePort } from '../terminal/options';
import { createProgram, runServerCommand } from '../terminal/program';
import { Access } from './access';
import { inProject } from './api';
import { servePage } from './server';

const ui = createProgram(
  'forge ui',
  'Open a local page for seeing and fixing the memory.\n\nOnly this machine can reach it, with the token in the address that is printed. It runs until you press Ctrl+C. BROWSER names another browser than your default.',
)
  .option(
    '--port <number>',
    `the port to listen on; 0 picks a free one (default: ${DEFAULT_PAGE_PORT}, if free)`,
    parsePort,
  )
  .option('--no-open', 'do not open the browser')
  .addCommonOptions()
  .action(async (options: { port?: number; open: boolean; json?: boolean }) => {
    const cwd = process.cwd();
    const name = toOneLine(inProject(cwd, nameOf));
    const access = new Access();
    const { origin, port } = await servePage(cwd, access, options.port);
    // A browser sends the fragment to no server, and puts it in no Referer.
    const url = `${origin}/#token=${access.printedToken}`;
    if (options.json) console.log(JSON.stringify({ url, port, token: access.printedToken, pid: process.pid }));
    else console.log(`The memory of ${name} is at ${url}\nPress Ctrl+C to stop.`);
    if (options.open && process.stdout.isTTY) await openBrowser(`${origin}/#ticket=${access.issueTicket()}`);
  });

runServerCommand(ui);

/** BROWSER may name any program, and on macOS `open` starts only applications. Either way it outlives Forge. */
async function openBrowser(url: string): Promise<void> {
  const { BROWSER } = process.env;
  const child = BROWSER ? spawn(BROWSER, [url], { stdio: 'ignore', detached: true }) : await open(url);
  child.on('error', () =>
    console.error(`forge: cannot start ${child.spawnfile}. Open the address above in a browser.`),
  );
  child.unref();
}
