// Cursor keeps each chat in projects/<the workspace as a slug>/agent-transcripts/, in <id>.jsonl or <id>/<id>.jsonl.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { listFileNames, readIfPresent } from '../../lib/files/files';
import { asObject, asText, type JsonObject, parseObject } from '../../lib/text/json';
import { homeFolder } from '../../workspace/locate';
import type { RowHeader, TranscriptCandidate, TranscriptFormat } from '../transcript';
import { CursorTranscriptReader, readPromptTime } from './transcript-reader';

const projectsFolder = () => join(homeFolder(), '.cursor', 'projects');

export const cursorTranscripts: TranscriptFormat = {
  createReader: (_promptId, now, resumePoint) => new CursorTranscriptReader(now, resumePoint?.tip ?? null),
  readHeader,
  folders: () => [projectsFolder()],
  findBySession: (sessionId) =>
    listFileNames(projectsFolder()).flatMap((slug) => findInProject(slug, sessionId) ?? [])[0],
  listCandidates,
};

export function isSubagentTranscript(path: string): boolean {
  return /[\\/]subagents[\\/][^\\/]+$/.test(path);
}

function readHeader(row: JsonObject, path: string): RowHeader | undefined {
  if (!asText(row.role) || !asObject(row.message) || row.type !== undefined) return undefined;
  const sessionId = basename(path, '.jsonl');
  return { sessionId, cwd: undefined, at: readPromptTime(row), isInSubagentFile: isSubagentTranscript(path) };
}

function findInProject(slug: string, sessionId: string): string | undefined {
  if (!/^[\w-]+$/.test(sessionId)) return undefined;
  const folder = join(projectsFolder(), slug, 'agent-transcripts');
  return [join(folder, sessionId), folder].map((parent) => join(parent, `${sessionId}.jsonl`)).find(existsSync);
}

/** No row names its folder, so only a chat in a checkout's top folder is known to be the project's. */
function listCandidates(checkouts: string[]): TranscriptCandidate[] {
  const slugs = checkouts.map(toSlug);
  return listFileNames(projectsFolder())
    .filter((slug) => slugs.includes(toSlug(slug)) && !namesOtherWorkspace(slug, checkouts))
    .flatMap((slug) => {
      const names = listFileNames(join(projectsFolder(), slug, 'agent-transcripts'));
      return [...new Set(names.map((name) => basename(name, '.jsonl')))].flatMap((id) => findInProject(slug, id) ?? []);
    })
    .map((path) => ({ path, belongsByLocation: () => true }));
}

/** Many folders have one slug (my-app, my_app, my/app). Cursor's CLI saves which of them the user trusted. */
function namesOtherWorkspace(slug: string, checkouts: string[]): boolean {
  const trusted = parseObject(readIfPresent(join(projectsFolder(), slug, '.workspace-trusted')) ?? '');
  const workspace = asText(trusted?.workspacePath);
  return workspace !== undefined && !checkouts.includes(workspace);
}

function toSlug(folder: string): string {
  const slug = folder.replace(/[^A-Za-z0-9]+/g, '-').replace(/^-|-$/g, '');
  // A drive's letter comes in either case.
  return slug.charAt(0).toLowerCase() + slug.slice(1);
}
