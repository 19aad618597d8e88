import { resolve } from 'node:path';
import { pathWithin } from '../../lib/files/files';

const CHANGES_FOLDER =
  /(?:^|[;&|(\n])\s*(?:cd|chdir|pushd|sl|(?:set|push)-location) +(?:-(?:literal)?path +)?["']?([^\s"';&|)]+)/gi;
const FOLDER_OPTION = /\s(?:--(?:prefix|cwd|dir|directory|project)|-C)[ =]["']?([^\s"';&|)]+)/;
const WORKSPACE_OPTION =
  /\s(?:--filter|-F|--workspace|--package|-p|(?<=\bnpm .{0,200})-w|workspace)[ =]["']?([^\s"';&|)-][^\s"';&|)]*)/;

/**
 * The folder that a command installs into, from the checkout's root, or '.' for the root. A workspace may be given by
 * its name, which is looked up among the `known` folders by their last part.
 */
export function findInstallFolder(written: string, checkout: string, cwd: string, known: string[]): string {
  const command = written.replace(/\\(?=[\w.@])/g, '/');
  const steps = [...command.matchAll(CHANGES_FOLDER), FOLDER_OPTION.exec(command)].map((match) => match?.[1] ?? '.');
  const workspace = WORKSPACE_OPTION.exec(command)?.[1]?.replace(/\/$|\.{3}$/, '');
  const isPath = workspace?.includes('/') && !workspace.startsWith('@');
  const named = isPath ? workspace : known.find((folder) => folder.split('/').at(-1) === workspace?.split('/').at(-1));
  return pathWithin([checkout], named ? resolve(checkout, named) : resolve(cwd, ...steps)) || '.';
}
