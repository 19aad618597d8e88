// A bare repository of Forge's own, which mirrors this project's refs on the remote. The project's repository is never written.
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { Refusal } from '../../lib/errors';
import { toOneLine } from '../../lib/text/controls';
import { shorten } from '../../lib/text/display';
import type { Place } from '../../workspace/locate';
import { removeSyncMirror, syncMirrorFolder } from '../../workspace/sync-mirror';
import { removeCredentials, toShownAddress } from './address';
import { type GitOptions, type GitResult, runGit, splitLines } from './git';

/** The latest commit of each machine, by the machine's id. */
export type Tips = Map<string, string>;

export interface Remote {
  address: string;
  refPrefix: string;
  /** Git may ask for credentials on the terminal, and then has no time limit. */
  canPrompt: boolean;
}

const LIST_TIMEOUT_MS = 60_000;
const TRANSFER_TIMEOUT_MS = 30 * 60_000;
const MAX_MACHINES = 200;
const MACHINE_ID = /^[\da-f]{16}$/;
/** This file is there only between syncs. A mirror without it may hold stale locks or purged words. */
const SOUND_FILE = 'forge-sound';
const SETTINGS = Object.entries({
  'core.hooksPath': devNull,
  'core.logAllRefUpdates': false,
  'protocol.ext.allow': 'never',
  'gc.autoDetach': false,
  'maintenance.autoDetach': false,
  'http.lowSpeedLimit': 1,
  'http.lowSpeedTime': 60,
}).flatMap(([name, value]) => ['-c', `${name}=${value}`]);

export class Mirror {
  readonly folder: string;
  private isSound = true;

  constructor(
    private readonly place: Place,
    readonly remote: Remote,
  ) {
    this.folder = syncMirrorFolder(place);
  }

  async open(): Promise<void> {
    const mark = join(this.folder, SOUND_FILE);
    if (existsSync(mark)) return rmSync(mark);
    removeSyncMirror(this.place);
    await this.read(['init', '--quiet', '--bare', '--template=']);
  }

  /** Has `close` delete the mirror. The next sync then fetches everything again. */
  discard(): void {
    this.isSound = false;
  }

  close(): void {
    if (this.isSound && existsSync(join(this.folder, 'HEAD'))) writeFileSync(join(this.folder, SOUND_FILE), '');
    else removeSyncMirror(this.place);
  }

  /** Brings the mirror up to date with the remote. */
  async fetch(): Promise<Tips> {
    const { address, refPrefix } = this.remote;
    const listed = await this.contact(['ls-remote', '--refs', '--', address, `${refPrefix}*`], LIST_TIMEOUT_MS);
    if (!listed.succeeded) throw this.explain('cannot reach', listed);
    const [theirs, ours] = [this.parseTips(listed.output), await this.listTips()];
    if (theirs.size === ours.size && [...theirs].every(([id, commit]) => ours.get(id) === commit)) return ours;
    const flags = ['--quiet', '--prune', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules'];
    const fetched = await this.contact(['fetch', ...flags, '--', address, `+${refPrefix}*:${refPrefix}*`]);
    if (fetched.succeeded) return this.listTips();
    this.discard();
    throw this.explain('cannot fetch from', fetched);
  }

  /** Sets one machine's ref and deletes those of `dropped`, but only if each is still as in `tips`. False if one has moved. */
  async push(machine: string, commit: string, dropped: string[], tips: Tips): Promise<boolean> {
    const { address, refPrefix } = this.remote;
    const pushed = await this.contact([
      ...['push', '--porcelain', '--no-verify', '--no-signed', '--no-follow-tags', '--recurse-submodules=no'],
      ...(dropped.length > 0 ? ['--atomic'] : []),
      ...[machine, ...dropped].map((id) => `--force-with-lease=${refPrefix}${id}:${tips.get(id) ?? ''}`),
      ...['--', address, `${commit}:${refPrefix}${machine}`, ...dropped.map((id) => `:${refPrefix}${id}`)],
    ]);
    if (pushed.succeeded) return true;
    const now = await this.fetch().catch(() => tips);
    if ([machine, ...dropped].some((id) => now.get(id) !== tips.get(id))) return false;
    throw this.explain('cannot push to', pushed);
  }

  /** The output of a local command. If that fails, the mirror is no longer trusted. */
  async read(args: string[], options?: GitOptions): Promise<Buffer> {
    const { succeeded, output, complaint } = await this.run(args, options);
    if (succeeded) return output;
    this.discard();
    throw new Refusal(`git ${args[0]} failed: ${summarise(complaint)}`, 'Nothing is lost. Run `forge sync` again.');
  }

  run(args: string[], options?: GitOptions): Promise<GitResult> {
    return runGit(this.place.folder, ['--git-dir', this.folder, ...SETTINGS, ...args], options);
  }

  private contact(args: string[], timeout = TRANSFER_TIMEOUT_MS): Promise<GitResult> {
    const unattended = { timeout, env: { GIT_TERMINAL_PROMPT: '0', GCM_INTERACTIVE: 'never' } };
    return this.run(args, this.remote.canPrompt ? {} : unattended);
  }

  private async listTips(): Promise<Tips> {
    return this.parseTips(
      await this.read(['for-each-ref', '--format=%(objectname)\t%(refname)', this.remote.refPrefix]),
    );
  }

  private parseTips(output: Buffer): Tips {
    const { refPrefix } = this.remote;
    const tips: Tips = new Map();
    for (const [commit = '', ref = ''] of splitLines(output).map((line) => line.split('\t'))) {
      const id = ref.slice(refPrefix.length);
      if (ref.startsWith(refPrefix) && MACHINE_ID.test(id)) tips.set(id, commit);
    }
    if (tips.size <= MAX_MACHINES) return tips;
    throw new Refusal(
      `the remote has refs of more than ${MAX_MACHINES} machines for this project`,
      `Delete those under ${refPrefix} that are no longer used, or name a new remote.`,
    );
  }

  private explain(failure: string, { complaint }: GitResult): Refusal {
    const { address } = this.remote;

    return new Refusal(
      `${failure} ${toOneLine(toShownAddress(address))}: ${summarise(removeCredentials(complaint, address))}`,
      'Nothing is lost. Check that the repository exists and that git can push to it from here, then sync again.',
    );
  }
}

function summarise(complaint: string): string {
  const lines = complaint.split('\n').filter((line) => line.trim() && !/^(?:hint|warning):/i.test(line));
  const text = lines.slice(0, 2).map((line) => line.replace(/^(?:fatal|error): /, ''));
  return shorten(toOneLine(text.join(' ')), 300).replace(/\.$/, '') || 'git gave no reason';
}
