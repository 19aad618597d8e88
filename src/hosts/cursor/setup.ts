import type { HostSetup } from '../host';
import { buildPipedCommand } from '../settings/commands';
import { checkFlatHooks, checkServerFile } from '../settings/file-checks';
import { type FlatHook, makeFlatHooksFile } from '../settings/flat-hooks';
import { setUpWithFiles } from '../settings/installs';
import { SERVER_COMMAND } from '../settings/server';
import { makeServerFile } from '../settings/server-file';

const HOOKS_FILE = '.cursor/hooks.json';
const SERVER_FILE = '.cursor/mcp.json';

const HOOKS = Object.entries({
  sessionStart: 'recall',
  beforeSubmitPrompt: 'capture',
  postToolUse: 'capture',
  afterAgentResponse: 'capture',
  stop: 'capture',
  preCompact: 'capture',
  sessionEnd: 'end-session',
}).map(
  ([event, subcommand]): FlatHook => ({ event, handler: { command: buildPipedCommand(subcommand), timeout: 10 } }),
);

const files = setUpWithFiles('cursor', [
  makeFlatHooksFile(HOOKS_FILE, HOOKS),
  makeServerFile(SERVER_FILE, { type: 'stdio', ...SERVER_COMMAND }),
]);

export const cursorSetup: HostSetup = {
  ...files,
  usesLauncher: true,
  whyNoGuard: 'Cursor does not let a hook ask the user before an edit',
  checks: {
    'cursor hooks': (place) => checkFlatHooks(place, files, HOOKS_FILE, HOOKS),
    'cursor server': (place) => checkServerFile(place, files, SERVER_FILE),
  },
};
