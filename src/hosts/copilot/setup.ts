import { existsSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parse } from 'jsonc-parser';
import { Refusal } from '../../lib/errors';
import { pathWithin } from '../../lib/files/files';
import { asObject, asText } from '../../lib/text/json';
import type { Place } from '../../workspace/locate';
import { readState, updateState } from '../../workspace/state';
import type { HostSetup } from '../host';
import { buildPowerShellCommand, buildShCommand } from '../settings/commands';
import { checkFlatHooks, checkServerFile } from '../settings/file-checks';
import { readOrEmpty } from '../settings/files';
import { type FlatHook, makeFlatHooksFile } from '../settings/flat-hooks';
import { type HostFile, setUpWithFiles } from '../settings/installs';
import { SERVER_COMMAND } from '../settings/server';
import { COPILOT_SERVERS, makeServerFile, ROOT_SERVERS } from '../settings/server-file';
import { copilotHome } from './transcripts';

const HOOKS_FILE = '.github/hooks/forge.json';

// Under Claude Code's names for events, these hooks get the very input that Claude Code's hooks get from Copilot.
const HOOKS = Object.entries({
  SessionStart: 'recall',
  SubagentStart: 'recall',
  UserPromptSubmit: 'capture',
  PostToolUse: 'capture',
  Stop: 'capture',
  PreCompact: 'capture',
  SessionEnd: 'end-session',
}).map(
  ([event, subcommand]): FlatHook => ({
    event,
    handler: {
      type: 'command',
      bash: buildShCommand(subcommand),
      powershell: buildPowerShellCommand(subcommand),
      env: { FORGE_AGENT: 'copilot' },
      timeoutSec: 10,
    },
  }),
);

const files = setUpWithFiles('copilot', [
  makeFlatHooksFile(HOOKS_FILE, HOOKS),
  makeServerList(ROOT_SERVERS),
  makeServerList(COPILOT_SERVERS),
]);

export const copilotSetup: HostSetup = {
  ...files,
  usesLauncher: true,
  whyNoGuard: 'Copilot runs the one that `forge init --guard` gives Claude Code',
  checks: {
    'copilot hooks': checkHooks,
    'copilot MCP': (place) => checkServerFile(place, files, nameServerList(place)),
    'copilot trust': checkTrust,
  },
};

/** Copilot reads only one of the two, so a new `.mcp.json` would hide the servers in the other. */
function nameServerList(place: Place): string {
  return existsSync(join(place.checkout, ROOT_SERVERS)) ? ROOT_SERVERS : COPILOT_SERVERS;
}

function makeServerList(name: string): HostFile {
  const file = makeServerFile(name, { type: 'stdio', ...SERVER_COMMAND });
  const planAdd: HostFile['planAdd'] = (path, place, local) => {
    const step = nameServerList(place) === name ? file.planAdd(path, place, local) : undefined;
    if (!step || step.action === 'keep' || name !== ROOT_SERVERS) return step;
    // Claude Code's uninstall takes the entry out of this file, and looks here for what it was like before.
    const run = () => {
      updateState(place, { empties: { ...readState(place)?.empties, [basename(path)]: step.empties ?? {} } });
      step.run();
    };
    return { ...step, run };
  };
  return { ...file, planAdd };
}

/** Copilot's own files may hold comments. */
function readSetting(path: string, key: string): unknown {
  return asObject(parse(readOrEmpty(path)))?.[key];
}

function checkHooks(place: Place): string {
  const projects = ['settings.local.json', 'settings.json'].map((name) =>
    join(place.checkout, '.github/copilot', name),
  );
  for (const path of [join(place.checkout, HOOKS_FILE), ...projects, join(copilotHome(), 'settings.json')]) {
    if (readSetting(path, 'disableAllHooks') === true)
      throw new Refusal(`disableAllHooks is set in ${path}`, 'Remove that setting.');
  }
  return checkFlatHooks(place, files, HOOKS_FILE, HOOKS);
}

/** Trust is the user's to give. It is no fault to lack it, since Copilot also lets them give it for one session. */
function checkTrust(place: Place): string {
  const saved = readSetting(join(copilotHome(), 'config.json'), 'trustedFolders');
  const folders = (Array.isArray(saved) ? saved : []).flatMap((folder) => asText(folder) ?? []);
  const isTrusted = [place.checkout, realpathSync(place.checkout)].some(
    (path) => pathWithin(folders, path) !== undefined,
  );
  return isTrusted
    ? 'Copilot has this folder on record as trusted'
    : 'not on record: Copilot runs no hooks here until you trust the folder when it asks';
}
