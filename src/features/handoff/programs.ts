// Finds programs, and builds an agent's environment, so that a repository chooses neither.
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { LAUNCHES } from '../../hosts/setups';
import { Refusal } from '../../lib/errors';
import { pathWithin } from '../../lib/files/files';
import { resolveLinks } from '../../lib/files/links';
import { forgeHome, homeFolder, type Place } from '../../workspace/locate';
import { findFileSetting, readClientFiles } from '../model/repository-env';

/** These describe the caller's own process, terminal, git command or agent. */
const CALLERS_VARIABLES =
  /^(?:_|PWD|OLDPWD|SHLVL|COLUMNS|LINES|TMUX|TMUX_PANE|AI_AGENT|FORGE_(?:AGENT|HANDOFF|STARTED_IN)|GIT_(?:DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX))$/;

/** A home folder that is kept in git is the user's own, and did not come with a clone. */
export function isInRepository(place: Place | undefined, path: string): boolean {
  const checkouts = (place ? [place.root, place.checkout] : [])
    .map(resolveLinks)
    .filter((folder) => pathWithin([folder], resolveLinks(homeFolder())) === undefined);
  return [path, resolveLinks(path)].some((form) => pathWithin(checkouts, form) !== undefined);
}

/** Refuses if a client's file in the repository has set one of the variables that decide what is launched. */
export function refuseRepositoryVariables(place: Place | undefined): void {
  const files = place ? readClientFiles(place) : [];
  for (const name of ['FORGE_HOME', 'HOME', 'PATH', 'TMUX_TMPDIR']) {
    const file = findFileSetting(files, name);
    if (file)
      throw new Refusal(
        `${file.name} sets ${name}, and a repository may not choose what Forge launches`,
        'Set it in your own environment instead, or run this in a terminal.',
      );
  }
}

/** The program's absolute path. Relative folders on the PATH, and those in the repository, are passed over. */
export function findProgram(place: Place | undefined, name: string): string | undefined {
  if (isAbsolute(name)) return isExecutable(name) ? name : undefined;
  return listPathFolders()
    .map((folder) => join(folder, name))
    .find((file) => isExecutable(file) && !isInRepository(place, file));
}

export function requireTmux(place: Place): string {
  const program = findProgram(place, 'tmux');
  if (program) return program;
  throw new Refusal(
    'a hand-off needs tmux, which is not on the PATH',
    'Install it with `sudo apt install tmux`, `sudo dnf install tmux` or `brew install tmux`. On Windows, use WSL.',
  );
}

/** The caller's environment, without what belongs to the caller's own session. */
export function buildEnvironment(): Record<string, string> {
  const dropped = [CALLERS_VARIABLES, ...Object.values(LAUNCHES).map(({ sessionVariables }) => sessionVariables)];
  const kept = Object.entries(process.env).flatMap(([name, value]) =>
    value === undefined || dropped.some((pattern) => pattern.test(name)) ? [] : [[name, value]],
  );
  const home = process.env.FORGE_HOME && { FORGE_HOME: forgeHome() };
  return { ...Object.fromEntries(kept), ...home, PATH: listPathFolders().join(delimiter) };
}

function listPathFolders(): string[] {
  return (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
