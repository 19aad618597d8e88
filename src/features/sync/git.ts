import { execa, type Options } from 'execa';
import { Refusal } from '../../lib/errors';

// Git sets these for its own hooks. They would make it work on another repository's objects or refs.
const REDIRECTING_VARIABLE =
  /^GIT_(?:DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|NAMESPACE|CONFIG|QUARANTINE_PATH|SHALLOW_FILE|GRAFT_FILE|\w*OBJECT_DIRECTOR\w+)$/;

export interface GitResult {
  succeeded: boolean;
  output: Buffer;
  /** What git said on standard error. It may hold a remote's address. */
  complaint: string;
}

export type GitOptions = Pick<Options, 'input' | 'inputFile' | 'timeout' | 'env'>;

export async function runGit(cwd: string, args: string[], options: GitOptions = {}): Promise<GitResult> {
  const inherited = Object.entries(process.env).filter(([name]) => !REDIRECTING_VARIABLE.test(name));
  const env = { ...Object.fromEntries(inherited), ...options.env };
  const result = await execa('git', args, {
    ...(!options.input && !options.inputFile && { stdin: 'ignore' }),
    ...options,
    cwd,
    env,
    extendEnv: false,
    encoding: 'buffer',
    stripFinalNewline: false,
    reject: false,
  });
  if (result.code === 'ENOENT' && result.exitCode === undefined && !options.inputFile)
    throw new Refusal('sync needs git, which is not on the PATH', 'Install git, then try again.');
  return {
    succeeded: !result.failed,
    output: Buffer.from(result.stdout ?? []),
    complaint: result.timedOut ? 'it did not answer in time' : Buffer.from(result.stderr ?? []).toString(),
  };
}

/** The lines that git prints, or none if it fails. */
export async function readGitLines(cwd: string, ...args: string[]): Promise<string[]> {
  const { succeeded, output } = await runGit(cwd, args);
  return succeeded ? splitLines(output) : [];
}

export function splitLines(output: Buffer): string[] {
  return output.toString().split(/\r?\n/).filter(Boolean);
}
