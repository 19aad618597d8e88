#!/usr/bin/env node
// Hooks run on every turn, so they get a small bundle of their own, and so do the commands that only read.
const HOOK_COMMANDS = ['capture', 'recall', 'end-session', 'guard'];
const READING_COMMANDS = ['brief', 'list', 'why', 'search', 'show', 'log', 'compactions'];
const [command, ...options] = process.argv.slice(2);
const hookOptions = command === 'recall' ? /^(?:--part [123])?$/ : /^$/;
const isHook =
  HOOK_COMMANDS.includes(command) && hookOptions.test(options.filter((option) => option !== '--yes').join(' '));

// The launcher has its own message for a copy that cannot start.
if (require.main === module && !require('node:fs').existsSync(`${__dirname}/../dist/load.cjs`)) {
  console.error('forge: this copy was never built. Install it without --ignore-scripts, or from a tarball.');
  process.exitCode = isHook ? 0 : 1;
} else if (isHook) require('../dist/load.cjs').runHook(command);
else if (READING_COMMANDS.includes(command)) require('../dist/load.cjs').runReadingCommand(command);
else if (command === 'mcp') require('../dist/mcp.cjs');
else if (command === 'ui') require('../dist/ui.cjs');
else require('../dist/cli.cjs');
