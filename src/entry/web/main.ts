import { Command } from 'commander';
import { toOneLine } from '../../lib/text/display';
import { nameOf } from '../../workspace/open';
import { portNumber, runUntilSignalled } from '../http/command';
import { inProject } from './api';
import { openBrowser } from './open-browser';
import { causeAndCure, DEFAULT_PORT, servePage } from './server';

const ui = new Command('forge ui')
  .description('Serve a local page for seeing and fixing the memory.')
  .showHelpAfterError('(add --help for usage)')
  .exitOverride()
  .option(
    '--port <number>',
    `the port to listen on; 0 picks a free one (default: ${DEFAULT_PORT}, if free)`,
    portNumber,
  )
  .option('--no-open', 'do not open the browser')
  .option('--json', 'print JSON')
  .option('-y, --yes', 'never ask for confirmation')
  .action(async ({ port, open, json }: { port?: number; open: boolean; json?: boolean }) => {
    const cwd = process.cwd();
    const name = toOneLine(inProject(cwd, nameOf));
    const served = await servePage(cwd, port);
    if (json) console.log(JSON.stringify({ ...served, pid: process.pid }));
    else console.log(`The memory of ${name} is at ${served.url}\nPress Ctrl+C to stop.`);
    if (open && process.stdout.isTTY) openBrowser(served.url);
  });

runUntilSignalled(ui, (error) => `forge: ${causeAndCure(error)}`);
