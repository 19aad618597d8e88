// The files under FORGE_HOME by which HTTP servers are found and entered.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import * as z from 'zod';
import { Refusal } from '../../lib/errors';
import { listFileNames, readIfPresent, writeAtomically } from '../../lib/files/files';
import { fingerprint } from '../../lib/text/hash';
import { parseObject } from '../../lib/text/json';
import { findPlace, forgeHome } from '../../workspace/locate';

const CONNECT_MS = 1000;

const listener = z.object({
  pid: z.int().positive(),
  transport: z.string(),
  url: z.url(),
  /** Null if the token came from the environment. */
  token_path: z.string().nullable(),
  project: z.string(),
});
export type Listener = z.infer<typeof listener>;

const folder = () => join(forgeHome(), 'mcp');

function writePrivately(file: string, content: string): void {
  mkdirSync(folder(), { recursive: true, mode: 0o700 });
  writeAtomically(file, content, 0o600);
}

/** One for each project, and the same after a restart, so that a client's configuration lasts. */
export function tokenPath(cwd: string): string {
  return join(folder(), `${fingerprint(findPlace(cwd)?.root ?? cwd)}.token`);
}

export function obtainToken(cwd: string): { token: string; path: string | null } {
  const given = process.env.FORGE_MCP_API_KEY?.trim();
  if (given && !/^[ -~]+$/.test(given))
    throw new Refusal('FORGE_MCP_API_KEY cannot be sent in a header', 'Use printable ASCII only.');
  if (given) return { token: given, path: null };
  const path = tokenPath(cwd);
  if (!existsSync(path) || !readFileSync(path, 'utf8').trim()) writePrivately(path, randomBytes(32).toString('hex'));
  chmodSync(path, 0o600);
  return { token: readFileSync(path, 'utf8').trim(), path };
}

/** Lists this process until it exits. */
export function announce(own: Listener): void {
  const file = join(folder(), `${own.pid}.json`);
  writePrivately(file, JSON.stringify(own));
  process.once('exit', () => rmSync(file, { force: true }));
}

export async function liveListeners(): Promise<Listener[]> {
  const listed = listFileNames(folder())
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => listener.safeParse(parseObject(readIfPresent(join(folder(), name)) ?? '')).data ?? []);
  const live = await Promise.all(listed.map(isLive));
  return listed.filter((_, index) => live[index]);
}

/** A killed server leaves its file, and its process id may be another's by now. */
async function isLive({ pid, url }: Listener): Promise<boolean> {
  const { hostname, port } = new URL(url);
  try {
    process.kill(pid, 0);
    const socket = connect(Number(port || 80), hostname.replace(/[[\]]/g, ''));
    await once(socket, 'connect', { signal: AbortSignal.timeout(CONNECT_MS) }).finally(() => socket.destroy());
    return true;
  } catch {
    return false;
  }
}
