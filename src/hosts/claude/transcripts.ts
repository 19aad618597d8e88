// Claude Code keeps each session in projects/<the working folder as a slug>/<session id>.jsonl.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { listFileNames } from '../../lib/files/files';
import { resolveLinks } from '../../lib/files/links';
import { asText, type JsonObject } from '../../lib/text/json';
import { homeFolder } from '../../workspace/locate';
import { asId } from '../payload';
import { type RowHeader, readTimestamp, type TranscriptCandidate, type TranscriptFormat } from '../transcript';
import { configFolder } from './folders';
import { ClaudeTranscriptReader } from './transcript-reader';

// The client cuts a longer slug at this length, and adds a hash.
const MAX_SLUG_CHARACTERS = 200;

export const claudeTranscripts: TranscriptFormat = {
  createReader: (promptId, now, resumePoint) => new ClaudeTranscriptReader(promptId, now, resumePoint),
  readHeader,
  folders: listRootFolders,
  findBySession,
  listCandidates,
};

function readHeader(row: JsonObject, path: string): RowHeader | undefined {
  if (asText(row.type) === undefined) return undefined;
  const isInSubagentFile = row.isSidechain === true && basename(path).startsWith('agent-');
  return { sessionId: asId(row.sessionId), cwd: asText(row.cwd), at: readTimestamp(row), isInSubagentFile };
}

/** Sessions from before CLAUDE_CONFIG_DIR was set are still in the default folder. */
function listRootFolders(): string[] {
  const homes = [configFolder(), join(homeFolder(), '.claude')];
  return [...new Set(homes.map((home) => resolveLinks(join(home, 'projects'))))];
}

function listProjectFolders(): string[] {
  return listRootFolders().flatMap((root) => listFileNames(root).map((name) => join(root, name)));
}

function findBySession(sessionId: string): string | undefined {
  if (!/^[\w-]+$/.test(sessionId)) return undefined;
  return listProjectFolders()
    .map((folder) => join(folder, `${sessionId}.jsonl`))
    .find((path) => existsSync(path));
}

function listCandidates(checkouts: string[]): TranscriptCandidate[] {
  const slugs = checkouts.map(toSlug).map(foldDrive);
  return listProjectFolders().flatMap((folder) => {
    const name = foldDrive(basename(folder));
    if (!slugs.some((slug) => `${name}-`.startsWith(`${slug}-`))) return [];
    // Many folders have one slug (my-app, my_app, my/app). A cwd with this slug is one of the others.
    const belongsByLocation = (cwd: string | undefined) =>
      slugs.includes(name) && !(cwd && foldDrive(toSlug(cwd)) === name);
    const files = listFileNames(folder).filter((file) => file.endsWith('.jsonl'));
    return files.map((file) => ({ path: join(folder, file), belongsByLocation }));
  });
}

/** An editor on Windows starts the client in c:\ and a terminal in C:\. */
function foldDrive(slug: string): string {
  return slug.replace(/^[a-z](?=--)/, (drive) => drive.toUpperCase());
}

export function toSlug(folder: string): string {
  return folder.replace(/[^A-Za-z0-9]/g, '-').slice(0, MAX_SLUG_CHARACTERS);
}
