import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { listFileNames, pathWithin, readIfPresent } from '../../lib/files/files';
import { findPlace, findRepository, homeFolder, type Place } from '../../workspace/locate';
import { identifySource, type Source } from './sources';

// Past this the client cuts a folder's name short, and adds a hash.
const SLUG_CHARACTERS = 200;

/** Where Claude Code keeps transcripts. Sessions from before CLAUDE_CONFIG_DIR was set are still in the default. */
export function transcriptFolders(): string[] {
  const configured = process.env.CLAUDE_CONFIG_DIR?.trim();
  const folders = [...(configured ? [resolve(configured)] : []), join(homeFolder(), '.claude')];
  return [...new Set(folders.map((folder) => real(join(folder, 'projects'))))];
}

/** The transcripts of sessions that started in this project: in any of its checkouts, or a folder inside one. */
export function findPastTranscripts(place: Place): Source[] {
  const checkouts = listCheckouts(place);
  const slugs = checkouts.map(slugOf);
  return transcriptFolders()
    .flatMap((folder) => listFileNames(folder).map((name) => join(folder, name)))
    .filter((folder) => slugs.some((slug) => `${basename(folder)}-`.startsWith(`${slug}-`)))
    .flatMap((folder) => {
      const name = basename(folder);
      const isCheckouts = slugs.includes(name);
      const sources = listFileNames(folder)
        .filter((file) => file.endsWith('.jsonl'))
        .map((file) => identifySource(join(folder, file)));
      // One name stands for many folders (my-app, my_app, my/app), so the rows have the last word.
      return sources.filter((source) => {
        const cwd = source.sort === 'transcript' ? source.cwd : undefined;
        if (cwd && isPartOf(place, checkouts, cwd)) return true;
        return isCheckouts && !(cwd && slugOf(cwd) === name);
      });
    });
}

export function listCheckouts({ root, checkout }: Place): string[] {
  const git = findRepository(checkout)?.commonGitFolder;
  const worktrees = (git ? listFileNames(join(git, 'worktrees')) : []).flatMap((name) => {
    const folder = join(git ?? '', 'worktrees', name);
    const marker = readIfPresent(join(folder, 'gitdir'))?.trim();
    return marker ? [dirname(resolve(folder, marker))] : [];
  });
  // A worktree may lie inside the main checkout, so it comes first.
  return [...new Set([...worktrees, checkout, root].flatMap((folder) => [folder, real(folder)]))];
}

/** A repository that merely lies inside this one is a project of its own. */
function isPartOf(place: Place, checkouts: string[], cwd: string): boolean {
  if (pathWithin(checkouts, resolve(cwd)) === undefined) return false;
  return !existsSync(cwd) || real(findPlace(cwd)?.root ?? '/') === real(place.root);
}

function slugOf(folder: string): string {
  return folder.replace(/[^A-Za-z0-9]/g, '-').slice(0, SLUG_CHARACTERS);
}

function real(path: string): string {
  return existsSync(path) ? realpathSync(path) : path;
}
