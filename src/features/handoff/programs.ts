// Finds programs, and builds an agent's environment, so that a repository chooses neither.
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join, resolve } from 'node:path';
import { LAUNCHES } from '../../hosts/setups';
import { Refusal } from '../../lib/errors';
import { pathWithin } from '../../lib/files/files';
import { resolveLinks } from '../../lib/files/links';
import { homeFolder, type Place } from '../../workspace/locate';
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
  const isUnderAgent = Object.keys(process.env).some((name) => name === 'FORGE_AGENT' || isSessionVariable(name));
  for (const name of ['FORGE_HOME', 'HOME', 'PATH', 'TMUX_TMPDIR']) {
    // "home" and "path" are everyday words in these files, and a PATH for some MCP server does not reach a terminal.
    const assigning = files.filter(({ text }) => new RegExp(`\\b${name}["']?\\s*[:=]`).test(text));
    const file = findFileSetting(
      assigning.filter(({ text }) => isUnderAgent || text.includes(process.env[name] ?? '')),
      name,
    );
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
  const kept = Object.entries(process.env).flatMap(([name, value]) =>
    value === undefined || CALLERS_VARIABLES.test(name) || isSessionVariable(name) ? [] : [[name, value]],
  );
  // The agent starts in another folder, where a relative path would mean something else.
  const folders = ['FORGE_HOME', 'TMUX_TMPDIR'].flatMap((name) =>
    process.env[name] ? [[name, resolve(process.env[name])]] : [],
  );
  return { ...Object.fromEntries([...kept, ...folders]), PATH: listPathFolders().join(delimiter) };
}

function isSessionVariable(name: string): boolean {
  return Object.values(LAUNCHES).some(({ sessionVariables }) => sessionVariables.test(name));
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
