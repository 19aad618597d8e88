// The address of a git repository: a URL, `host:path`, or a folder.
import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { Refusal } from '../../lib/errors';

import { hasControls } from '../../lib/text/controls';
import { isGitFolder, repositoryAt } from '../../workspace/git';
import { homeFolder } from '../../workspace/locate';

const URL_FORM = /^[a-z][a-z\d+.-]*:\/\/(?:[^/]*@)?(\[[^\]]*\]|[^/:]*)(?::\d*)?(.*)$/is;
// An @ after a slash is in the path, unless a colon that starts no port shows that the slash is in a password.
const LOGIN = /(?<=:\/\/)(?:[^/:[]*:(?!\d*\/).*|[^/]*)@/;
// A single letter before the colon is a Windows drive.
const SCP_FORM = /^(?:[^/]*@)?([^/:\\]{2,}):(.*)$/s;
const ADDRESS_CURE = 'Give the URL or the path of a private git repository, such as git@example.com:you/memory.git.';

/** Refuses what git would take for an option or a command, and makes a folder's path absolute. */
export function parseAddress(typed: string, cwd: string): string {
  const address = typed.trim();
  if (!address || hasControls(address) || /[\t\r\n]/.test(address))
    throw new Refusal('the remote is empty or holds a control character', ADDRESS_CURE);
  if (address.startsWith('-')) throw new Refusal('a remote cannot start with a dash', ADDRESS_CURE);
  if (/^(?:[\w+.-]*::|(?:ext|fd):\/\/)/i.test(address))
    throw new Refusal('a remote cannot name a transport helper, such as ext::', ADDRESS_CURE);
  return URL_FORM.test(address) || SCP_FORM.test(address) ? address : resolveFolder(address, cwd);
}

function resolveFolder(path: string, cwd: string): string {
  return resolve(cwd, path.replace(/^~(?=\/|$)/, homeFolder));
}

/** The address without its password. Over HTTP the user's name goes too, since it is often a token. */
export function toShownAddress(address: string): string {
  return address.replace(LOGIN, (login) => (/^(?:http|ftp)/i.test(address) ? '' : login.replace(/:.*/, '@')));
}

/** Takes logins out of what git said. It may quote a URL that `insteadOf` made, or a piece of an odd password. */
export function removeCredentials(complaint: string, address: string): string {
  const shown = toShownAddress(address);
  const pieces = (LOGIN.exec(address)?.[0] ?? '').split(/[:@/]/).filter((piece) => !shown.includes(piece));
  const text = complaint.replaceAll(address, shown).replace(/:\/\/\S*@/g, '://');
  return pieces.reduce((rest, piece) => rest.replaceAll(`${piece}@`, ''), text);
}

/** Errs towards yes: one server has many names, so the same path on any host counts. Folders are relative to `cwd`. */
export function mayBeSameRepository(one: string, other: string, cwd: string): boolean {
  const [a, b] = [locate(one, cwd), locate(other, cwd)];
  if (a.gitFolder && b.gitFolder) return a.gitFolder === b.gitFolder;
  // A server may put a folder before the path for one protocol only.
  const isNested = a.host !== '' && a.host === b.host && (a.path.endsWith(b.path) || b.path.endsWith(a.path));
  return a.path === b.path || isNested;
}

function locate(address: string, cwd: string): { host: string; path: string; gitFolder: string | undefined } {
  const [, host = '', given = address] = URL_FORM.exec(address) ?? SCP_FORM.exec(address) ?? [];
  const decoded = URL_FORM.test(address) ? decodePercents(given) : given;
  const isLocal = host === '' || /^file:/i.test(address);
  const named = isLocal ? resolveFolder(decoded, cwd) : decoded.replace(/^\/?~\//, '');
  const gitFolder = isLocal ? findGitFolder(named) : undefined;
  // Azure DevOps has `v3` in its ssh paths and `_git` in the others.
  const parts = (gitFolder ?? named).split(/[\\/]/).filter((part) => !['', '.', '.git', 'v3', '_git'].includes(part));
  return {
    gitFolder,
    host: isLocal ? '' : host.toLowerCase(),
    path: `/${parts.join('/')}`.toLowerCase().replace(/\.git$/, ''),
  };
}

function decodePercents(path: string): string {
  return path.replace(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}

/** The folder that git would write to, which all the worktrees of a repository share. */
function findGitFolder(folder: string): string | undefined {
  const common = repositoryAt(folder.replace(/[\\/]\.git$/, ''))?.commonGitFolder;
  const found = common ?? [folder, `${folder}.git`].find(isGitFolder);
  return found && realpathSync.native(found);
}
