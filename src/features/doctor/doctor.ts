import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { globalPlace } from '../../facts/global';
import { withStore } from '../../facts/open/store';
import type { DoctorCheck, Host } from '../../hosts/host';
import type { HostName } from '../../hosts/hosts';
import { findInstalledHosts, SETUPS } from '../../hosts/setups';
import { Curable, Improvable } from '../../lib/curable';
import { Refusal } from '../../lib/errors';
import { formatCount, formatLocalTime } from '../../lib/text/display';
import { loadDriver } from '../../store/driver';
import { asFault, Fault } from '../../store/faults';
import { FORMAT_VERSION } from '../../store/schema';
import { countTurns, recentTurns } from '../../store/turns';
import {
  findRefusedMemory,
  findRepository,
  intendedFolder,
  launcherPath,
  nameInMemory,
  type Place,
  plainFolder,
} from '../../workspace/locate';
import { databaseFile, nameOf, type Project } from '../../workspace/open';
import { planRuntimeInstall, storeFormatOf } from '../../workspace/runtime';
import { readState, updateState } from '../../workspace/state';
import { storeWaitingDeliveries } from '../capture/store-delivery';
import { listWaitingFiles } from '../capture/waiting';
import { describeConflicts } from '../instructions/notices';
import { describeModelStatus } from '../model/status';
import { describeNoteTaking } from '../review/status';
import { readFactFiles } from '../sharing/facts-folder';
import { requirePlace, takeMoveNotice } from '../upgrade/place';
import { checkHookInput } from './hook-input';
import { replaceDamagedDatabase } from './repair';
import { findIntegrityProblem } from './salvage';
import { checkSecrets, StoredSecrets } from './stored-secrets';

const LOCK_WAIT_MS = 2000;

export interface Check {
  name: string;
  ok: boolean;
  detail: string;
  cure?: string;
  /** What `--fix` did. */
  fixed?: string;
}

/** In the order that they run: a check may rely on the cure of an earlier one. */
function listChecks(hosts: Host<HostName>[]): Record<string, DoctorCheck> {
  const setups = hosts.map(({ name }) => SETUPS[name]);
  const usesLauncher = setups.some((setup) => setup.usesLauncher);
  const describeLastCapture = ({ db }: Project) => {
    const [turn] = recentTurns(db, 1);
    return turn ? formatLocalTime(turn.at) : `none yet: start \`${hosts[0]?.program}\` here and say something`;
  };
  return {
    memory: checkMemoryFolder,
    ...(usesLauncher && { launcher: checkLauncher }),
    driver: (place) => checkDriver(place, usesLauncher),
    database: checkDatabase,
    state: checkState,
    ...Object.fromEntries(setups.flatMap(({ checks }) => Object.entries(checks))),
    'waiting turns': checkWaitingTurns,
    secrets: (place) => describeIfReadable(place, checkSecrets),
    'shared facts': checkSharedFacts,
    instructions: (place) => describeIfReadable(place, (project) => checkInstructions(project, hosts)),
    ...(existsSync(databaseFile(globalPlace())) && { 'global facts': checkGlobalFacts }),
    notes: (place) => describeIfReadable(place, describeNoteTaking),
    model: (place) => describeIfReadable(place, describeModelStatus),
    'last capture': (place) => describeIfReadable(place, describeLastCapture),
    'hook input': (place) => describeIfReadable(place, checkHookInput),
    'last error': checkLastError,
  };
}

/** With `fix`, applies the cures. Redacting stored secrets cannot be undone, so it also needs `mayRedact`. */
export function runChecks(cwd: string, fix: boolean, mayRedact = false): Check[] {
  const place = requirePlace(cwd);
  const runCheck = (name: string, check: () => string, mayFix: boolean): Check => {
    try {
      return { name, ok: true, detail: check() };
    } catch (error) {
      if (mayFix && error instanceof Curable && (mayRedact || !(error instanceof StoredSecrets))) {
        const cured = runCheck(name, error.fix, false);
        return cured.ok ? { ...runCheck(name, check, false), fixed: cured.detail } : cured;
      }
      const { message, cure } = error instanceof Refusal ? error : asFault(error);
      return { name, ok: error instanceof Improvable, detail: message, cure };
    }
  };
  const checks = listChecks(findInstalledHosts(place));
  return Object.entries(checks).map(([name, check]) => runCheck(name, () => check(place), fix));
}

export function driverName(): string {
  return loadDriver().name;
}

/** Returns what the launcher prints, or undefined if it fails. */
function runLauncher(place: Place, argument: string): string | undefined {
  const env = { CLAUDE_PROJECT_DIR: place.checkout };
  const { exitCode, stdout } = execaSync(process.execPath, [launcherPath(), argument], {
    env,
    reject: false,
    timeout: 10_000,
  });
  return exitCode === 0 && stdout ? stdout : undefined;
}

function reinstallRuntime(): string {
  planRuntimeInstall().run();
  return 'copied this Forge to ~/.forge';
}

function checkMemoryFolder(place: Place): string {
  const [plain, intended] = [plainFolder(place.root), intendedFolder(place.root)];
  const where = `kept in ${place.folder}`;
  const refused = findRefusedMemory(place.checkout);
  if (refused) return `${where}; ${refused.message}`;
  const outer = place.folder === plain && plain === intended && findRepository(place.root);
  if (outer)
    throw new Refusal(
      `${plain} lies inside the repository at ${outer.checkout}, and \`git clean\` there would delete it`,
      `Run \`git init\` in ${place.root}, and the memory moves into that repository.`,
    );
  if (plain === intended || !existsSync(join(plain, 'forge.db')))
    return [where, takeMoveNotice(place)].filter(Boolean).join('. ');
  throw new Refusal(
    `${plain} could not be moved to ${intended}, and \`git clean\` would delete it`,
    'Close the sessions that use it, make both folders and ~/.forge writable, and run `forge doctor` again.',
  );
}

function checkLauncher(place: Place): string {
  const version = existsSync(launcherPath()) && runLauncher(place, '--version');
  const program = version && runLauncher(place, '--which');
  if (!program || !existsSync(join(program, '../../dist/hook.cjs')))
    throw new Curable('hooks find no Forge to run under ~/.forge', reinstallRuntime);
  if (storeFormatOf(join(program, '../..')) < FORMAT_VERSION)
    throw new Curable(`hooks run an older Forge, at ${program}, which cannot read this memory`, reinstallRuntime);
  return `hooks run Forge ${version} at ${program}`;
}

/** The Forge that hooks run may have another SQLite binary than this one. */
function checkDriver(place: Place, usesLauncher: boolean): string {
  const ownDriver = driverName();
  const hookDriver = usesLauncher && existsSync(launcherPath()) ? runLauncher(place, 'driver') : ownDriver;
  const fault = new Fault('no-driver', 'in the Forge that hooks run');
  if (!hookDriver) throw new Curable(fault.message, reinstallRuntime, fault.cure);
  return `${hookDriver} on Node ${process.versions.node}`;
}

function checkDatabase(place: Place): string {
  try {
    return withStore(place, LOCK_WAIT_MS, ({ db }) => {
      if (findIntegrityProblem(db)) throw new Fault('damaged');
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

function checkGlobalFacts(): string {
  const place = globalPlace();
  checkDatabase(place);
  describeIfReadable(place, checkSecrets);
  return `sound, in ${place.folder}`;
}

function checkState(place: Place): string {
  if (readState(place)) return 'state.json is sound';
  throw new Curable(`${nameInMemory(place, 'state.json')} is missing or cut off`, () => {
    updateState(place, { name: withStore(place, LOCK_WAIT_MS, nameOf) });
    return 'rebuilt state.json';
  });
}

function checkWaitingTurns(place: Place): string {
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

/** Only reported: the user may want a fact to win over a file that they cannot change. */
function checkInstructions(project: Project, hosts: Host[]): string {
  return describeConflicts(project, hosts).join('; ') || 'no fact goes against CLAUDE.md or the like';
}

function describeIfReadable(place: Place, describe: (project: Project) => string): string {
  try {
    return withStore(place, LOCK_WAIT_MS, describe);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    return 'unknown while the database cannot be read';
  }
}

/** Only reported: the checks above say whether its cause is still there. */
function checkLastError(place: Place): string {
  const lastError = readState(place)?.lastError;
  return lastError ? `${lastError.at}: ${lastError.message}` : 'none';
}
