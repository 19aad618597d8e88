// Other people can often read the repositories that a project itself uses, so the memory never goes there unasked.
import { isAbsolute, join } from 'node:path';
import { pathWithin } from '../../lib/files/files';
import { resolveLinks } from '../../lib/files/links';
import { findRepository, walkUpFrom } from '../../workspace/git';
import type { Place } from '../../workspace/locate';
import { mayBeSameRepository } from './address';
import { readGitLines, runGit } from './git';

const PROBE = 'forge-sync-probe';
const ADDRESS_KEYS = '^(remote\\..*\\.(url|pushurl)|remote\\.pushdefault|branch\\..*remote|submodule\\..*\\.url)$';

/** The address of the project's remote that has this name, if one has. */
export async function findRemoteByName({ checkout }: Place, name: string): Promise<string | undefined> {
  return (await readGitLines(checkout, 'config', '--get-all', `remote.${name}.url`))[0];
}

/** Whether it is the project's repository, or a remote of it, of a submodule or of a repository around it. */
export async function isProjectsOwn(place: Place, address: string): Promise<boolean> {
  const checkouts = new Set(
    [...walkUpFrom(place.checkout)].flatMap((folder) => findRepository(folder)?.checkout ?? []),
  );
  for (const checkout of checkouts) if (await isUsedBy(checkout, address)) return true;
  // A repository in the working tree could be committed with it.
  const folder = address.replace(/^file:\/\//, '');
  return isAbsolute(folder) && pathWithin([resolveLinks(place.checkout)], resolveLinks(folder)) !== undefined;
}

async function isUsedBy(checkout: string, address: string): Promise<boolean> {
  const [expanded, configured, submodules] = await Promise.all([
    listExpandedRemotes(checkout, address),
    readValues(checkout, '--get-regexp', ADDRESS_KEYS),
    readValues(checkout, '--file', '.gitmodules', '--get-regexp', '^submodule\\..*\\.path$'),
  ]);
  const spellings = [address, ...expanded.filter(({ name }) => name === PROBE).map(({ url }) => url)];
  const used = [
    checkout,
    ...expanded.filter(({ name }) => name !== PROBE).map(({ url }) => url),
    ...configured,
    ...(submodules.length > 0 ? await readValues(checkout, '--file', '.gitmodules', '--get-regexp', ADDRESS_KEYS) : []),
  ];
  if (used.some((url) => spellings.some((spelling) => mayBeSameRepository(url, spelling, checkout)))) return true;
  for (const folder of submodules.map((path) => join(checkout, path))) {
    const isCheckedOut = folder.length > checkout.length + 1 && findRepository(folder)?.checkout === folder;
    if (isCheckedOut && (await isUsedBy(folder, address))) return true;
  }
  return false;
}

/** Where git fetches from and pushes to after `insteadOf` and `pushInsteadOf`, for each remote and for `address`. */
async function listExpandedRemotes(checkout: string, address: string): Promise<{ name: string; url: string }[]> {
  const lines = await readGitLines(checkout, '-c', `remote.${PROBE}.url=${address}`, 'remote', '-v');
  return lines.flatMap((line) => {
    const [, name, url] = /^(.*?)\t(.*) \((?:fetch|push)\)/.exec(line) ?? [];
    return name && url ? { name, url } : [];
  });
}

async function readValues(checkout: string, ...query: string[]): Promise<string[]> {
  const { output } = await runGit(checkout, ['config', '--null', ...query]);
  return output
    .toString()
    .split('\0')
    .flatMap((entry) => entry.split('\n')[1] || []);
}
