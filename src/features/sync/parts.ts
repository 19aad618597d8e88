// How a machine's log lies in git. Its ref is a chain of commits, each with a header and the next lines of its export.
import { closeSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { Refusal } from '../../lib/errors';
import { parseObject } from '../../lib/text/json';
import { FORMAT_VERSION } from '../../store/schema';
import { splitLines } from './git';
import type { Mirror } from './mirror';

const HEADER_FILE = 'forge.json';
const LOG_FILE = 'log.jsonl';
const PART_CHARACTERS = 1_000_000;
const MAX_FILE_BYTES = 16_000_000;

const headerSchema = z.object({ format: z.int().check(z.gte(1)), purges: z.array(z.iso.datetime()) });

/** The message says what is wrong with a ref, after "its data". */
export class UnreadableLog extends Error {}

/** The times of the purges that the machine had applied when it wrote the commit. */
export async function readPurgesOf(mirror: Mirror, commit: string): Promise<string[]> {
  let value: ReturnType<typeof parseObject>;
  for await (const text of readFiles(mirror, [`${commit}^{commit}`], HEADER_FILE)) value = parseObject(text);
  if (Number(value?.format) > FORMAT_VERSION)
    throw new Refusal('another machine has synced with a newer Forge', 'Upgrade Forge here, then sync again.');
  const { data } = headerSchema.safeParse(value);
  if (!data) throw new UnreadableLog('is damaged');
  return data.purges;
}

/** The commits up to `tip`, oldest first: those after `since` if it is among them, and otherwise all. */
export async function listCommits(mirror: Mirror, tip: string, since?: string) {
  const query = ['rev-list', '--first-parent', '--reverse', '--parents', '--ignore-missing', tip];
  const lines = splitLines(await mirror.read([...query, ...(since ? [`^${since}`] : []), '--']));
  const isContinued = since !== undefined && lines[0]?.split(' ')[1] === since;
  const chain = since && !isContinued ? splitLines(await mirror.read([...query, '--'])) : lines;
  return { commits: chain.map((line) => line.replace(/ .*/, '')), isContinued };
}

export function readParts(mirror: Mirror, commits: string[]): AsyncGenerator<string> {
  return readFiles(mirror, commits, LOG_FILE);
}

/** Checks every file's size before it reads any, and holds only a few in memory at a time. */
async function* readFiles(mirror: Mirror, commits: string[], file: string): AsyncGenerator<string> {
  const input = commits.map((commit) => `${commit}:${file}\n`).join('');
  const blobs = splitLines(await mirror.read(['cat-file', '--batch-check'], { input })).map((line) => {
    const [id, type, size] = line.split(' ');
    if (type !== 'blob') throw new UnreadableLog('is damaged');
    if (Number(size) > MAX_FILE_BYTES) throw new UnreadableLog(`has a file of over ${MAX_FILE_BYTES / 1e6} MB`);
    return { id, bytes: Number(size) };
  });
  while (blobs.length > 0) {
    let total = 0;
    const firstOver = blobs.findIndex(({ bytes }) => {
      total += bytes;
      return total > MAX_FILE_BYTES;
    });
    const group = blobs.splice(0, firstOver < 0 ? blobs.length : firstOver);
    const output = await mirror.read(['cat-file', '--batch'], { input: group.map(({ id }) => `${id}\n`).join('') });
    let offset = 0;
    for (const { bytes } of group) {
      const start = output.indexOf('\n', offset) + 1;
      yield output.toString('utf8', start, start + bytes);
      offset = start + bytes + 1;
    }
  }
}

/**
 * Writes lines as commits on the machine's ref in the mirror, after `parent` or as a new history. It goes through
 * `git fast-import`, which no setting for identity, signing, hooks or line endings affects.
 */
export class PartWriter {
  private readonly file: string;
  private readonly ref: string;

  constructor(
    private readonly mirror: Mirror,
    machine: string,
  ) {
    this.file = join(mirror.folder, 'forge-outgoing');
    this.ref = mirror.remote.refPrefix + machine;
  }

  /** It never waits, so that it can read the lines inside a transaction. */
  prepare(lines: Iterable<string>, purges: string[], parent: string | undefined): void {
    const descriptor = openSync(this.file, 'w', 0o600);
    const header = `${JSON.stringify({ format: FORMAT_VERSION, purges })}\n`;
    const inline = (name: string, text: string) =>
      `M 100644 inline ${name}\ndata ${Buffer.byteLength(text)}\n${text}\n`;
    const opening = `commit ${this.ref}\ncommitter Forge <> ${Math.floor(Date.now() / 1000)} +0000\ndata 5\nSync\n`;
    let part = '';
    const flush = () => {
      writeFileSync(descriptor, opening + inline(HEADER_FILE, header) + inline(LOG_FILE, part));
      part = '';
    };
    try {
      writeFileSync(descriptor, `reset ${this.ref}\n${parent ? `from ${parent}\n` : ''}\n`);
      for (const line of lines) {
        if (part.length >= PART_CHARACTERS) flush();
        part += `${line}\n`;
      }
      flush();
      writeFileSync(descriptor, 'done\n');
    } finally {
      closeSync(descriptor);
    }
  }

  /** Returns the last commit. */
  async commit(): Promise<string> {
    await this.mirror.read(['fast-import', '--quiet', '--force', '--done', '--depth=0'], { inputFile: this.file });
    rmSync(this.file);
    return (await this.mirror.read(['rev-parse', this.ref])).toString().trim();
  }
}
