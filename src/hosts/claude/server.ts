import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { findRepository, homeFolder, launcherPath, type Place, placeAt } from '../../workspace/locate';
import { readState, updateState } from '../../workspace/state';
import { keepFile, type Step } from '../../workspace/step';
import { CLAUDE_IGNORES, ConfigFile, type Format, peek } from '../settings/config-file';
import { addEntries, type Entry, hasEntry, removeEntries } from '../settings/entries';
import { ALLOWED, DISABLED, holderOf, localServer, SERVER_SETTINGS, SHARED_SERVER } from './server-entries';
import { localSettingsPath, namesLauncher, sharedSettingsPath } from './settings-file';
import { serversProblem } from './settings-schema';

export const NAME_TAKEN = 'another server is named forge, so Forge registered none';

const FORMAT: Format = { outcome: CLAUDE_IGNORES, accepts: ['a BOM', 'stray bytes'], problemIn: serversProblem };

interface Scope {
  path: string;
  entry: Entry;
}

/** Where the client looks for the project's servers, or for the user's own in this project. */
export function serverScope(place: Place, local: boolean): Scope {
  if (!local) return { path: join(place.checkout, '.mcp.json'), entry: SHARED_SERVER };
  const folder = realpathSync(dirname(dirname(localSettingsPath(place)))).replaceAll(sep, '/');
  const path = join(process.env.CLAUDE_CONFIG_DIR || homeFolder(), '.claude.json');
  return { path, entry: localServer(folder, launcherPath()) };
}

export function holderIn({ path, entry }: Scope): ReturnType<typeof holderOf> {
  return holderOf(new ConfigFile(path, FORMAT).text ?? '', entry);
}

/** The file in which the name is another server's. A local server would hide the project's. */
export function takenIn(place: Place, local: boolean): string | undefined {
  const shared = serverScope(place, false);
  // Under --local the project's file is not edited, so it need not be sound.
  if (holderOf(peek(shared.path), shared.entry) === 'other') return shared.path;
  const own = serverScope(place, local);
  return holderIn(own) === 'other' ? own.path : undefined;
}

/** What the settings need for the server. Never anything that would let another tool's server run unasked. */
export function serverSettings(place: Place, local: boolean): Entry[] {
  if (takenIn(place, local)) return [];
  return local ? [ALLOWED] : SERVER_SETTINGS;
}

export function registering(place: Place, local: boolean): Step {
  const taken = takenIn(place, local);
  if (taken) return keepFile(taken, NAME_TAKEN);
  const { path, entry } = serverScope(place, local);
  return plannedAfresh(() => {
    const file = new ConfigFile(path, FORMAT);
    const { json, empties } = addEntries(file.text, [entry]);
    const step = file.gaining('MCP server', json, local ? 0o600 : undefined);
    const run = () => {
      updateState(place, { empties: { ...readState(place)?.empties, [file.name]: empties } });
      step.run();
    };
    return step.action === 'keep' ? step : { ...step, run };
  });
}

export function unregistering(place: Place, localOnly: boolean): Step[] {
  const state = readState(place);
  return (localOnly ? [true] : [false, true])
    .map((local) => serverScope(place, local))
    .filter((scope) => namesLauncher(scope.path) && holderIn(scope) === 'forge')
    .map(({ path, entry }) =>
      plannedAfresh(() => {
        const file = new ConfigFile(path, FORMAT);
        const empties = state?.empties?.[basename(path)] ?? {};
        return file.losing('MCP server', removeEntries(file.text ?? '', [entry], empties));
      }),
    );
}

/** Whether a Claude Code started in `cwd` runs a working server that init registered, beside the plugin's. */
export function runsInitsServer(cwd: string): boolean {
  if (!existsSync(launcherPath()) || !existsSync(join(dirname(launcherPath()), 'runtime', 'dist', 'mcp.cjs')))
    return false;
  const repository = findRepository(cwd);
  const place = placeAt(repository?.main ?? cwd, repository?.checkout);
  try {
    const own = holderIn(serverScope(place, true));
    if (own) return own === 'forge';
    // The client takes the nearest entry from the `.mcp.json` of every folder above it.
    for (let folder = cwd; dirname(folder) !== folder; folder = dirname(folder)) {
      const holder = holderIn(serverScope(placeAt(folder), false));
      if (holder) return holder === 'forge' && !isListed(place, DISABLED);
    }
  } catch {
    // The client ignores a broken file too.
  }
  return false;
}

/** Whether the project's settings hold the entry. */
export function isListed(place: Place, entry: Entry): boolean {
  return [sharedSettingsPath(place), localSettingsPath(place)].some((path) => hasEntry(peek(path), entry));
}

/** A running client writes to `.claude.json` at any time, so the file is read again just before it is changed. */
function plannedAfresh(plan: () => Step): Step {
  return { ...plan(), run: () => plan().run() };
}
