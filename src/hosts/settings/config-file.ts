import { isUtf8 } from 'node:buffer';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, relative } from 'node:path';
import { Refusal } from '../../lib/errors';
import { isLink, writeAtomically } from '../../lib/files/files';
import { decodeLossily, encodingOf } from '../../lib/text/decode';
import { keepFile, type Step } from '../../workspace/step';
import type { SettingsProblem } from '../claude/settings-schema';

/** A kind of file, and what its client makes of it. */
export interface Format {
  /** What the client does with a bad one. */
  outcome: string;
  /** What it takes besides plain UTF-8. */
  accepts: ('a BOM' | 'UTF-16' | 'stray bytes')[];
  problemIn(text: string): SettingsProblem | undefined;
}

export const CLAUDE_IGNORES = 'Claude Code ignores such a file';

const BOMS = [Buffer.from('\uFEFF'), Buffer.from('\uFEFF', 'utf16le')];

/** One of a client's configuration files. Every byte that is not edited is written back as it was. */
export class ConfigFile {
  readonly name: string;
  /** Undefined if there is no file. */
  readonly text: string | undefined;
  private readonly bom: Buffer;
  private readonly encoding: BufferEncoding;

  /** Refuses a file that the client would not read. */
  constructor(
    readonly path: string,
    format: Format,
  ) {
    this.name = basename(path);
    const refuse = ({ line, cause }: SettingsProblem, cure: string) =>
      new Refusal(
        `${relative('.', path)}, line ${line}: ${cause}`,
        `${format.outcome}, and Forge left it untouched. ${cure} and try again.`,
      );
    const bytes = existsSync(path) ? readBytes(path) : undefined;
    const misencoded = bytes && encodingProblem(bytes, format);
    if (misencoded) throw refuse(misencoded, 'Save it as UTF-8 without a BOM');
    this.bom = BOMS.find((bom) => bytes?.subarray(0, bom.length).equals(bom)) ?? Buffer.alloc(0);
    // Latin-1 gives every byte a character of its own.
    const narrow = format.accepts.includes('stray bytes') ? 'latin1' : 'utf8';
    this.encoding = bytes && encodingOf(bytes) === 'utf-16le' ? 'utf16le' : narrow;
    this.text = bytes?.toString(this.encoding, this.bom.length);
    const problem = format.problemIn(this.text ?? '');
    if (problem) throw refuse(problem, 'Fix that');
  }

  /** The step that leaves the file as `text`, which is the file with `what` added. */
  gaining(what: string, text: string, newFileMode?: number): Step {
    if (text === this.text) return keepFile(this.path, `${what} already present`);
    const action = this.text === undefined ? 'create' : 'update';
    return { path: this.path, action, note: what, run: () => this.write(text, newFileMode) };
  }

  /** `text` is the file without `what`, or undefined if nothing is left of it. */
  losing(what: string, text: string | undefined): Step {
    if (text === this.text) return keepFile(this.path, `no ${what} of Forge`);
    if (text === undefined && !isLink(this.path))
      return { path: this.path, action: 'remove', note: `it held only the ${what}`, run: () => rmSync(this.path) };
    const left = text ?? (this.name.endsWith('.json') ? '{}\n' : '');
    return { path: this.path, action: 'update', note: `${what} taken out`, run: () => this.write(left) };
  }

  private write(text: string, newFileMode?: number): void {
    mkdirSync(dirname(this.path), { recursive: true });
    writeAtomically(this.path, Buffer.concat([this.bom, Buffer.from(text, this.encoding)]), newFileMode);
  }
}

/** For a look into a file that need not be sound. Empty if it cannot be read. */
export function peek(path: string): string {
  try {
    return decodeLossily(readFileSync(path));
  } catch {
    return '';
  }
}

function encodingProblem(bytes: Buffer, { accepts }: Format): SettingsProblem | undefined {
  const announced = encodingOf(bytes);
  if (announced === 'utf-16le' && accepts.includes('UTF-16') && bytes.length % 2 === 0) return undefined;
  if (announced !== 'utf-8' || bytes.includes(0)) return { line: 1, cause: 'it is not UTF-8 (UTF-16, perhaps)' };
  if (!accepts.includes('a BOM') && bytes.toString('utf8', 0, 3) === '\uFEFF')
    return { line: 1, cause: 'it starts with a BOM' };
  if (accepts.includes('stray bytes') || isUtf8(bytes)) return undefined;
  const lines = bytes.toString('latin1').split('\n');
  const line = lines.findIndex((each) => !isUtf8(Buffer.from(each, 'latin1'))) + 1;
  return { line, cause: 'it is not UTF-8 (Latin-1, perhaps)' };
}

function readBytes(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw new Refusal(
      `${relative('.', path)} cannot be read (${(error as NodeJS.ErrnoException).code})`,
      'Make it a readable file and try again.',
    );
  }
}
