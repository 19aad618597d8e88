// What Claude Code loads by itself. test/e2e/instructions.test.ts checks this against the real client.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { findFiles, pathWithin } from '../../lib/files/files';
import { countFrontMatterLines, readProseLines } from '../../lib/text/markdown-prose';
import { walkUpFrom } from '../../workspace/git';
import { findRepository, homeFolder, type Place } from '../../workspace/locate';
import { type InstructionFile, readFileStart } from '../instruction-files';
import type { HookPayload } from '../payload';
import { configFolder } from './folders';
import {
  areOutsideImportsApproved,
  type InstructionSettings,
  isSwitchedOn,
  readInstructionSettings,
} from './instruction-settings';
import { toSlug } from './transcripts';

const CLIENT_LIMITS = { importDepth: 4, fileBytes: 4_000_000, memoryLines: 200, memoryBytes: 25_000 };
// Forge's own, which keep a hook quick. What lies beyond them counts as not loaded.
const READ_LIMITS = { paths: 500, fileBytes: 500_000, totalBytes: 1_000_000 };

const IMPORT = /(?<=^|\s|\*\*)@((?:\\ |[^\s*#])+)/g;
// The client imports many other kinds of text, but only these are likely to state a rule.
const PROSE_FILE = /(?:\.(?:md|mdx|markdown|txt|rst)|[\\/][^.\\/]+)$/;

export function readInstructions(place: Place, payload?: HookPayload): InstructionFile[] {
  // Explore and Plan get none of the files, and a custom agent may be set to get none.
  if (payload?.inSubagent && payload.agentType !== 'general-purpose') return [];
  if (isSwitchedOn('CLAUDE_CODE_DISABLE_CLAUDE_MDS')) return [];
  const start = (payload && (process.env.CLAUDE_PROJECT_DIR ?? payload.cwd)) || place.checkout;
  const settings = readInstructionSettings([start, place.checkout, place.root]);
  const files = [...readWrittenFiles(start, place.root, settings), ...readAutoMemory(start, settings)];
  // A subagent gets the copies that its session has.
  return files.map((file) => (payload?.inSubagent && file.loaded === 'now' ? { ...file, loaded: 'at start' } : file));
}

function readWrittenFiles(start: string, root: string, settings: InstructionSettings): InstructionFile[] {
  const reader = new InstructionReader(start, root, settings);
  const usersOwn = join(configFolder(), 'CLAUDE.md');
  reader.add(usersOwn, { isUsers: true });
  reader.addRules(configFolder(), true);

  // From a worktree inside the main checkout, the client skips that checkout's tracked files.
  const repository = findRepository(start);
  const skipped = repository && repository.main !== repository.checkout ? repository.main : undefined;
  const folders = [...walkUpFrom(start)];
  const ownFolders = folders.filter((folder) => folder !== skipped);
  const findNamed = (name: string) =>
    ownFolders.flatMap((folder) => [join(folder, name), join(folder, '.claude', name)]);
  const claudeFiles = [...findNamed('CLAUDE.md'), ...folders.map((folder) => join(folder, 'CLAUDE.local.md'))];
  const hasClaudeFile = claudeFiles.some((path) => path !== usersOwn && readFileStart(path, 0)?.size);
  for (const path of hasClaudeFile ? claudeFiles : findNamed('AGENTS.md')) reader.add(path, { isUsers: false });
  for (const folder of ownFolders) reader.addRules(join(folder, '.claude'), false);
  return reader.files;
}

/** All worktrees of a repository share one auto memory. Only the start of its index is loaded. */
function readAutoMemory(start: string, { hasAutoMemory }: InstructionSettings): InstructionFile[] {
  const path = join(configFolder(), 'projects', toSlug(findRepository(start)?.main ?? start), 'memory', 'MEMORY.md');
  const file = hasAutoMemory && readFileStart(path, CLIENT_LIMITS.memoryBytes);
  return file ? [{ ...file, text: file.text.split('\n', CLIENT_LIMITS.memoryLines).join('\n'), loaded: 'now' }] : [];
}

interface Origin {
  /** It is one of the user's own files, or imported by one. Those may lead anywhere. */
  isUsers: boolean;
  isRule?: boolean;
  /** How many imports lead to it. */
  depth?: number;
}

/** Collects files with their imports, each once. */
class InstructionReader {
  readonly files: InstructionFile[] = [];
  private readonly visited = new Set<string>();
  private pathsLeft = READ_LIMITS.paths;
  private bytesLeft = READ_LIMITS.totalBytes;
  private mayLeaveStart: boolean | undefined;

  constructor(
    private readonly start: string,
    private readonly root: string,
    private readonly settings: InstructionSettings,
  ) {}

  addRules(claudeFolder: string, isUsers: boolean): void {
    for (const path of findFiles(join(claudeFolder, 'rules'), /\.md$/)) this.add(path, { isUsers, isRule: true });
  }

  add(path: string, { isUsers, isRule, depth = 0 }: Origin): void {
    if (this.pathsLeft-- <= 0 || !existsSync(path)) return;
    const target = realpathSync(path);
    if (this.visited.has(target) || [path, target].some(this.settings.isExcluded)) return;
    const isReached = depth > 0 || (isRule && target !== path);
    if (isReached && !isUsers && !this.mayLoad(target)) return;
    this.visited.add(target);
    const file = readFileStart(target, Math.min(this.bytesLeft, READ_LIMITS.fileBytes));
    if (!file || file.size > CLIENT_LIMITS.fileBytes) return;
    this.bytesLeft -= file.text.length;
    this.files.push({ ...file, path, loaded: isRule && isLimitedToPaths(file.text) ? 'sometimes' : 'now' });
    if (depth === CLIENT_LIMITS.importDepth) return;
    for (const imported of listImports(file.text, dirname(target)))
      this.add(imported, { isUsers, isRule, depth: depth + 1 });
  }

  private mayLoad(path: string): boolean {
    if (pathWithin([this.start], path)) return true;
    this.mayLeaveStart ??= areOutsideImportsApproved(this.root);
    return this.mayLeaveStart;
  }
}

function isLimitedToPaths(text: string): boolean {
  const lines = text.trimStart().split(/\r\n?|\n/);
  return lines.slice(0, countFrontMatterLines(lines)).some((line) => /^[\s{"']*paths["' ]*:/.test(line));
}

function listImports(text: string, folder: string): string[] {
  if (!text.includes('@')) return [];
  return readProseLines(text)
    .flatMap((line) => [...line.replace(/`[^`]*`/g, '`').matchAll(IMPORT)])
    .slice(0, READ_LIMITS.paths)
    .map(([, written = '']) => written.replaceAll('\\ ', ' ').replace(/[.,:)]{1,3}$/, ''))
    .map((path) => (path.startsWith('~/') ? join(homeFolder(), path.slice(2)) : resolve(folder, path)))
    .filter((path) => PROSE_FILE.test(path));
}
