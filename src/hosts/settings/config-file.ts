import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, relative } from 'node:path';
import { Refusal } from '../../lib/errors';
import { isLink, writeAtomically } from '../../lib/files/files';
import { decodeLossily, decodeText, encodingOf } from '../../lib/text/decode';
import { keepFile, type Step } from '../../workspace/step';
import { lineAt, type SettingsProblem } from './problems';

const BOM = '\uFEFF';

/** A kind of configuration file, as its client reads it. */
export interface FileFormat {
  /** What the client does with an invalid file, as the start of a sentence. */
  whenInvalid: string;
  /** The encodings that the client accepts after a byte order mark. UTF-8 without one is always accepted. */
  bomEncodings: ('utf-8' | 'utf-16le')[];
  findProblem(text: string): SettingsProblem | undefined;
}

/** One of a client's configuration files. Every byte that is not edited is written back as it was. */
export class ConfigFile {
  readonly name: string;
  /** Undefined if there is no file. */
  readonly text: string | undefined;
  private readonly bomEncoding: FileFormat['bomEncodings'][number] | undefined;

  /** Refuses a file that does not decode, or that the client would not read. */
  constructor(
    readonly path: string,
    format: FileFormat,
  ) {
    this.name = basename(path);
    if (!existsSync(path)) return;
    const bytes = this.readBytes();
    const encoding = encodingOf(bytes);
    const hasBom = encoding !== 'utf-8' || bytes.toString('utf8', 0, 3) === BOM;
    this.bomEncoding = format.bomEncodings.find((accepted) => hasBom && accepted === encoding);
    const outcome = `${format.whenInvalid}, and Forge left it untouched.`;
    if (hasBom && !this.bomEncoding) {
      const cause = encoding === 'utf-8' ? 'it starts with a BOM' : `it is not UTF-8 but ${encoding.toUpperCase()}`;
      this.refuse({ line: 1, cause }, `${outcome} Save it as UTF-8 without a BOM`);
    }
    this.text = this.decode(bytes);
    const problem = format.findProblem(this.text);
    if (problem) this.refuse(problem, `${outcome} Fix that`);
  }

  /** `text` is the file with `what` added. */
  planAdd(what: string, text: string, newFileMode?: number): Step {
    if (text === this.text) return keepFile(this.path, `${what} already present`);
    const action = this.text === undefined ? 'create' : 'update';
    return { path: this.path, action, note: what, run: () => this.write(text, newFileMode) };
  }

  /** `text` is the file without `what`, or undefined if nothing is left of it. */
  planRemove(what: string, text: string | undefined): Step {
    if (text === this.text) return keepFile(this.path, `no ${what} of Forge`);
    if (text === undefined && !isLink(this.path))
      return { path: this.path, action: 'remove', note: `it held only the ${what}`, run: () => rmSync(this.path) };
    const remainder = text ?? (this.name.endsWith('.json') ? '{}\n' : '');
    return { path: this.path, action: 'update', note: `${what} taken out`, run: () => this.write(remainder) };
  }

  private readBytes(): Buffer {
    try {
      return readFileSync(this.path);
    } catch (error) {
      throw new Refusal(
        `${relative('.', this.path)} cannot be read (${(error as NodeJS.ErrnoException).code})`,
        'Make it a readable file and try again.',
      );
    }
  }

  private decode(bytes: Buffer): string {
    try {
      return decodeText(bytes);
    } catch {
      const lossy = decodeLossily(bytes);
      const cause = `it is not valid ${encodingOf(bytes).toUpperCase()}`;
      const line = lineAt(lossy, lossy.indexOf('\uFFFD'));
      this.refuse({ line, cause }, 'Forge left it untouched. Save it as UTF-8');
    }
  }

  private refuse({ line, cause }: SettingsProblem, cure: string): never {
    throw new Refusal(`${relative('.', this.path)}, line ${line}: ${cause}`, `${cure} and try again.`);
  }

  private write(text: string, newFileMode?: number): void {
    mkdirSync(dirname(this.path), { recursive: true });
    writeAtomically(this.path, Buffer.from(this.bomEncoding ? BOM + text : text, this.bomEncoding), newFileMode);
  }
}
