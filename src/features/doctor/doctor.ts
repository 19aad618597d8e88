import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { withStore } from '../../facts/open/store';
import { checkHooks, checkPlugin } from '../../hosts/claude/checks';
import { checkServer } from '../../hosts/claude/server-check';
import { localSettingsPath, namesLauncher, sharedSettingsPath } from '../../hosts/claude/settings-file';
import { checkSkill } from '../../hosts/claude/skill';
import { CODEX_CHECKS } from '../../hosts/codex/checks';
import { codexHooksPath } from '../../hosts/codex/install';
import { HOSTS, type HostName as Host } from '../../hosts/hosts';
import { Curable, Improvable } from '../../lib/curable';
import { Refusal } from '../../lib/errors';
import { formatCount } from '../../lib/text/display';
import { loadDriver } from '../../store/driver';
import { asFault, Fault } from '../../store/faults';
import { FORMAT_VERSION } from '../../store/schema';
import { countTurns, recentTurns } from '../../store/turns';
import {
  findRefusedMemory,
  intendedFolder,
  launcherPath,
  nameInMemory,
  type Place,
  plainFolder,
} from '../../workspace/locate';
import { nameOf, type Project } from '../../workspace/open';
import { planRuntimeInstall, storeFormatOf } from '../../workspace/runtime';
import { readState, updateState } from '../../workspace/state';
import { storeWaitingDeliveries } from '../capture/intake';
import { listWaitingFiles } from '../capture/waiting';
import { describeModelStatus } from '../model/status';
import { describeNoteTaking } from '../review/status';
import { readFactFiles } from '../sharing/facts-folder';
import { requirePlace, takeMoveNotice } from '../upgrade/place';
import { replaceDamagedDatabase } from './repair';
import { integrityProblem } from './salvage';
import { checkSecrets, StoredSecrets } from './secrets-check';

const LOCK_WAIT_MS = 2000;

export interface Check {
  name: string;
  ok: boolean;
  detail: string;
  cure?: string;
  /** What `--fix` did. */
  fixed?: string;
}

/** Each returns what it found, or throws what is wrong. A later one may rely on an earlier one's cure. */
function checksFor(hosts: Host[]): Record<string, (place: Place) => string> {
  const usesLauncher = hosts.some((host) => host !== 'plugin');
  return {
    memory: checkFolder,
    ...(usesLauncher && { launcher: checkLauncher }),
    driver: (place) => checkDriver(place, usesLauncher),
    database: checkDatabase,
    state: checkState,
    ...(hosts.includes('claude') && { hooks: checkHooks, 'mcp server': checkServer, skill: checkSkill }),
    ...(hosts.includes('plugin') && { plugin: checkPlugin }),
    ...(hosts.includes('codex') && CODEX_CHECKS),
    'waiting turns': checkWaiting,
    secrets: (place) => whenReadable(place, checkSecrets),
    'shared facts': checkSharedFacts,
    notes: (place) => whenReadable(place, describeNoteTaking),
    model: (place) => whenReadable(place, describeModelStatus),
    'last capture': (place) => checkLastCapture(place, hosts[0] === 'codex' ? 'codex' : 'claude'),
    'last error': checkLastError,
  };
}

/** Those on record. Without any, those that the files show, else the default. */
function hostsOf(place: Place): Host[] {
  const { hooks, codex, plugin } = readState(place) ?? {};
  const inUse = { claude: hooks && hooks !== 'removed', codex, plugin };
  const recorded = HOSTS.map(({ name }) => name).filter((host) => inUse[host]);
  if (recorded.length > 0) return recorded;
  if (hooks || !namesLauncher(codexHooksPath(place))) return ['claude'];
  return [sharedSettingsPath(place), localSettingsPath(place)].some(namesLauncher) ? ['claude', 'codex'] : ['codex'];
}

export function runChecks(cwd: string, fix: boolean, mayRedact = false): Check[] {
  const place = requirePlace(cwd);
  const examine = (name: string, check: () => string, mayFix: boolean): Check => {
    try {
      return { name, ok: true, detail: check() };
    } catch (error) {
      if (mayFix && error instanceof Curable && (mayRedact || !(error instanceof StoredSecrets))) {
        const cured = examine(name, error.fix, false);
        return cured.ok ? { ...examine(name, check, false), fixed: cured.detail } : cured;
      }
      const { message, cure } = error instanceof Refusal ? error : asFault(error);
      return { name, ok: error instanceof Improvable, detail: message, cure };
    }
  };
  return Object.entries(checksFor(hostsOf(place))).map(([name, check]) => examine(name, () => check(place), fix));
}

export function driverName(): string {
  return loadDriver().name;
}

function askLauncher(place: Place, argument: string): string | undefined {
  const env = { CLAUDE_PROJECT_DIR: place.checkout };
  const { exitCode, stdout } = execaSync(process.execPath, [launcherPath(), argument], {
    env,
    reject: false,
    timeout: 10_000,
  });
  return exitCode === 0 && stdout ? stdout : undefined;
}

function reinstall(): string {
  planRuntimeInstall().run();
  return 'copied this Forge to ~/.forge';
}

function checkFolder(place: Place): string {
  const [plain, proper] = [plainFolder(place.root), intendedFolder(place.root)];
  const where = `kept in ${place.folder}`;
  const refused = findRefusedMemory(place.checkout);
  if (refused) return `${where}; ${refused.message}`;
  if (plain === proper || !existsSync(join(plain, 'forge.db')))
    return [where, takeMoveNotice(place)].filter(Boolean).join('. ');
  throw new Refusal(
    `${plain} could not be moved to ${proper}, and \`git clean\` would delete it`,
    'Close the sessions that use it, make both folders and ~/.forge writable, and run `forge doctor` again.',
  );
}

function checkLauncher(place: Place): string {
  const version = existsSync(launcherPath()) && askLauncher(place, '--version');
  const program = version && askLauncher(place, '--which');
  if (!program || !existsSync(join(program, '../../dist/hook.cjs')))
    throw new Curable('hooks find no Forge to run under ~/.forge', reinstall);
  if (storeFormatOf(join(program, '../..')) < FORMAT_VERSION)
    throw new Curable(`hooks run an older Forge, at ${program}, which cannot read this memory`, reinstall);
  return `hooks run Forge ${version} at ${program}`;
}

/** The Forge that hooks run may have another binary than this one. */
function checkDriver(place: Place, usesLauncher: boolean): string {
  const own = driverName();
  const hooks = usesLauncher && existsSync(launcherPath()) ? askLauncher(place, 'driver') : own;
  const fault = new Fault('no-driver', 'in the Forge that hooks run');
  if (!hooks) throw new Curable(fault.message, reinstall, fault.cure);
  return `${hooks} on Node ${process.versions.node}`;
}

function checkDatabase(place: Place): string {
  try {
    return withStore(place, LOCK_WAIT_MS, ({ db }) => {
      if (integrityProblem(db)) throw new Fault('damaged');
      // A write that changes nothing shows a lock or a read-only file.
      return db.write(() => {
        db.exec('DELETE FROM meta WHERE 0');
        return `sound, with ${formatCount(countTurns(db), 'turn')}`;
      });
    });
  } catch (error) {
    const fault = asFault(error);
    if (fault.kind !== 'damaged') throw fault;
    const salvage = () => {
      const { keptAs, turns } = replaceDamagedDatabase(place);
      return `salvaged ${formatCount(turns, 'turn')}; the damaged file is kept as ${keptAs}`;
    };
    throw new Curable(fault.message, salvage, fault.cure);
  }
}

function checkState(place: Place): string {
  if (readState(place)) return 'state.json is sound';
  throw new Curable(`${nameInMemory(place, 'state.json')} is missing or cut off`, () => {
    updateState(place, { name: withStore(place, LOCK_WAIT_MS, nameOf) });
    return 'rebuilt state.json';
  });
}

function checkWaiting(place: Place): string {
  const count = listWaitingFiles(place).length;
  if (count === 0) return 'none';
  try {
    withStore(place, LOCK_WAIT_MS, (project) => storeWaitingDeliveries(project));
    return `took in ${count}`;
  } catch {
    throw new Refusal(`${count} kept, and not yet in the database`, 'They are taken in once the fault above is cured.');
  }
}

function checkSharedFacts(place: Place): string {
  const files = [...readFactFiles(place)];
  const problems = files.flatMap(([path, file]) => ('problem' in file ? `${path}: ${file.problem}` : []));
  if (problems.length > 0) throw new Refusal(problems.join('; '), 'Mend or delete each. Until then it is skipped.');
  return files.length > 0 ? formatCount(files.length, 'file') : 'none';
}

function whenReadable(place: Place, describe: (project: Project) => string): string {
  try {
    return withStore(place, LOCK_WAIT_MS, describe);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    return 'unknown while the database cannot be read';
  }
}

function checkLastCapture(place: Place, program: string): string {
  try {
    return (
      withStore(place, LOCK_WAIT_MS, ({ db }) => recentTurns(db, 1)[0]?.at) ??
      `none yet: start \`${program}\` here and say something`
    );
  } catch {
    return 'unknown while the database cannot be read';
  }
}

/** Only reported: the checks above say whether its cause is still there. */
function checkLastError(place: Place): string {
  const lastError = readState(place)?.lastError;
  return lastError ? `${lastError.at}: ${lastError.message}` : 'none';
}
