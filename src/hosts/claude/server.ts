// Registers Forge's MCP server with Claude Code, and takes it out again.
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { JsonDocument } from '../../lib/text/json-document';
import { findRepository, launcherPath, type Place, placeAt } from '../../workspace/locate';
import { readState, updateState } from '../../workspace/state';
import { keepFile, type Step } from '../../workspace/step';
import { ConfigFile } from '../settings/config-file';
import { addEntries, type Entry, removeEntries } from '../settings/entries';
import { mainCheckout, mentionsLauncher, readOrEmpty } from '../settings/files';
import {
  identifyServerOwner,
  NAME_TAKEN,
  needsSh,
  SERVER_COMMAND,
  SERVER_NAME,
  type ServerOwner,
} from '../settings/server';
import { COPILOT_SERVERS, ROOT_SERVERS, wouldHideServers } from '../settings/server-file';
import { userStatePath } from './folders';
import { ALLOW_SEARCH, DISABLE_SERVER, makeLocalServerEntry, SERVER_SETTINGS, SHARED_SERVER } from './server-entries';
import { findSettingsWith } from './settings';
import { SERVER_LIST_FORMAT } from './settings-schema';

interface ServerLocation {
  path: string;
  entry: Entry;
}

/** Where the client looks for the project's servers, or for the user's own in this project. */
export function locateServerEntry(place: Place, local: boolean): ServerLocation {
  if (!local) return { path: join(place.checkout, ROOT_SERVERS), entry: SHARED_SERVER };
  const folder = realpathSync(mainCheckout(place)).replaceAll(sep, '/');
  return { path: userStatePath(), entry: makeLocalServerEntry(folder, launcherPath()) };
}

/** Whether the server goes in the user's own list: under `--local`, or where a new `.mcp.json` would do harm. */
export function isServerPrivate(place: Place, local: boolean): boolean {
  return local || wouldHideServers(place.checkout);
}

export function readServerOwner({ path, entry }: ServerLocation): ServerOwner | undefined {
  return findServerOwner(new ConfigFile(path, SERVER_LIST_FORMAT).text ?? '', entry);
}

function findServerOwner(json: string, { path }: Entry): ServerOwner | undefined {
  return identifyServerOwner(new JsonDocument(json).valueAt([...path, SERVER_NAME]));
}

/** The file in which another server is named forge. A local entry would hide the project's, so that counts too. */
export function findNameConflict(place: Place, local: boolean): string | undefined {
  const shared = locateServerEntry(place, false);
  // Under --local the project's file is not edited, so it need not be valid.
  if (findServerOwner(readOrEmpty(shared.path), shared.entry) === 'other') return shared.path;
  const own = locateServerEntry(place, isServerPrivate(place, local));
  return readServerOwner(own) === 'other' ? own.path : undefined;
}

/** Empty if another server has the name, since these settings would let that one run unasked. */
export function listServerSettings(place: Place, local: boolean): Entry[] {
  if (findNameConflict(place, local)) return [];
  return isServerPrivate(place, local) ? [ALLOW_SEARCH] : SERVER_SETTINGS;
}

export function planServerRegistration(place: Place, local: boolean): Step {
  const conflict = findNameConflict(place, local);
  if (conflict) return keepFile(conflict, NAME_TAKEN);
  const isPrivate = isServerPrivate(place, local);
  const { path, entry } = locateServerEntry(place, isPrivate);
  const note =
    isPrivate && !local ? `MCP server; a ${ROOT_SERVERS} would hide ${COPILOT_SERVERS} from Copilot` : 'MCP server';
  return replanBeforeRun(() => {
    const file = new ConfigFile(path, SERVER_LIST_FORMAT);
    const { json, empties } = addEntries(file.text, [entry]);
    const step = file.planAdd(note, upgradeServer(json, entry), isPrivate ? 0o600 : undefined);
    const run = () => {
      // An upgrade adds no entry, so what the first init found still holds.
      if (json !== file.text) updateState(place, { empties: { ...readState(place)?.empties, [file.name]: empties } });
      step.run();
    };
    return step.action === 'keep' ? step : { ...step, run };
  });
}

/** Gives the server today's command, and leaves what the user has added to its entry. */
function upgradeServer(json: string, { path }: Entry): string {
  const document = new JsonDocument(json);
  if (!needsSh(document.valueAt([...path, SERVER_NAME]))) return json;
  for (const [key, value] of Object.entries(SERVER_COMMAND))
    document.replace([...path, SERVER_NAME, key], JSON.stringify(value));
  return document.text;
}

export function planServerRemoval(place: Place, localOnly: boolean): Step[] {
  const state = readState(place);
  return (localOnly ? [true] : [false, true])
    .map((local) => locateServerEntry(place, local))
    .filter((location) => mentionsLauncher(location.path) && readServerOwner(location) === 'forge')
    .map(({ path, entry }) =>
      replanBeforeRun(() => {
        const file = new ConfigFile(path, SERVER_LIST_FORMAT);
        const empties = state?.empties?.[basename(path)] ?? {};
        return file.planRemove('MCP server', removeEntries(file.text ?? '', [entry], empties));
      }),
    );
}

/** Whether a Claude Code started in `cwd` runs a working server that init registered, beside the plugin's. */
export function hasInitServer(cwd: string): boolean {
  if (!existsSync(launcherPath()) || !existsSync(join(dirname(launcherPath()), 'runtime', 'dist', 'mcp.cjs')))
    return false;
  const repository = findRepository(cwd);
  const place = placeAt(repository?.main ?? cwd, repository?.checkout);
  try {
    const localOwner = readServerOwner(locateServerEntry(place, true));
    if (localOwner) return localOwner === 'forge';
    // The client takes the nearest entry from the `.mcp.json` of every folder above it.
    for (let folder = cwd; dirname(folder) !== folder; folder = dirname(folder)) {
      const owner = readServerOwner(locateServerEntry(placeAt(folder), false));
      if (owner) return owner === 'forge' && findSettingsWith(place, DISABLE_SERVER).length === 0;
    }
  } catch {
    // The client ignores a broken file too.
  }
  return false;
}

/** A running client writes to `.claude.json` at any time, so the file is read again just before it is changed. */
function replanBeforeRun(plan: () => Step): Step {
  return { ...plan(), run: () => plan().run() };
}
