import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { TRANSCRIPT_FORMATS } from '../../hosts/hosts';
import { listFileNames, pathWithin, readIfPresent } from '../../lib/files/files';
import { resolveLinks } from '../../lib/files/links';
import { findPlace, findRepository, type Place } from '../../workspace/locate';
import { type FolderTest, identifySources, type Source } from './sources';

export function transcriptFolders(): string[] {
  return TRANSCRIPT_FORMATS.flatMap((format) => format.folders());
}

/** The transcripts of sessions that started in this project: in any of its checkouts, or a folder inside one. */
export function findPastTranscripts(place: Place): Source[] {
  const checkouts = listCheckouts(place);
  const candidates = TRANSCRIPT_FORMATS.flatMap((format) => format.listCandidates(checkouts));
  const isOwn = makeProjectTest(place);
  return candidates.flatMap(({ path, belongsByLocation }) =>
    identifySources(path, isOwn).filter((source) => {
      const cwd = source.sort === 'transcript' ? source.cwd : undefined;
      return (cwd && isOwn(cwd)) || belongsByLocation(cwd);
    }),
  );
}

export function makeProjectTest(place: Place): FolderTest {
  const checkouts = listCheckouts(place);
  return (cwd) => isInProject(place, checkouts, cwd);
}

export function listCheckouts({ root, checkout }: Place): string[] {
  const git = findRepository(checkout)?.commonGitFolder;
  const worktrees = (git ? listFileNames(join(git, 'worktrees')) : []).flatMap((name) => {
    const folder = join(git ?? '', 'worktrees', name);
    const marker = readIfPresent(join(folder, 'gitdir'))?.trim();
    return marker ? [dirname(resolve(folder, marker))] : [];
  });
  // A worktree may lie inside the main checkout, so it comes first.
  return [...new Set([...worktrees, checkout, root].flatMap((folder) => [folder, resolveLinks(folder)]))];
}

/** A repository that merely lies inside this one is a project of its own. */
function isInProject(place: Place, checkouts: string[], cwd: string): boolean {
  if (pathWithin(checkouts, resolve(cwd)) === undefined) return false;
  return !existsSync(cwd) || relative(resolveLinks(findPlace(cwd)?.root ?? '/'), resolveLinks(place.root)) === '';
}
