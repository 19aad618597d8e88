// The files in FORGE_HOME/mcp: one for each running HTTP server, and each project's token.

import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import * as z from 'zod';
import { Refusal } from '../../lib/errors';
import { listFileNames, readIfPresent, writeAtomically } from '../../lib/files/files';
import { isProcessRunning } from '../../lib/processes';
import { fingerprint } from '../../lib/text/hash';
import { parseObject } from '../../lib/text/json';
import { findPlace, forgeHome } from '../../workspace/locate';

const CONNECT_TIMEOUT_MS = 1000;

const serverSchema = z.object({
  pid: z.int().positive(),
  transport: z.string(),
  url: z.url(),
  /** Null if the token came from the environment. */
  token_path: z.string().nullable(),
  project: z.string(),
});
export type RunningServer = z.infer<typeof serverSchema>;

const serversFolder = () => join(forgeHome(), 'mcp');

function writePrivateFile(file: string, content: string): void {
  mkdirSync(serversFolder(), { recursive: true, mode: 0o700 });
  writeAtomically(file, content, 0o600);
}

/** One for each project, and the same after a restart, so that a client's configuration lasts. */
export function tokenFileFor(cwd: string): string {
  return join(serversFolder(), `${fingerprint(findPlace(cwd)?.root ?? cwd)}.token`);
}

export function readOrCreateToken(cwd: string): { token: string; path: string | null } {
  const given = process.env.FORGE_MCP_API_KEY?.trim();
  if (given && !/^[ -~]+$/.test(given))
    throw new Refusal('FORGE_MCP_API_KEY cannot be sent in a header', 'Use printable ASCII only.');
  if (given) return { token: given, path: null };
  const path = tokenFileFor(cwd);
  if (!existsSync(path) || !readFileSync(path, 'utf8').trim()) writePrivateFile(path, randomBytes(32).toString('hex'));
  chmodSync(path, 0o600);
  return { token: readFileSync(path, 'utf8').trim(), path };
}

/** Makes `forge mcp status` list this process until it exits. */
export function registerServer(server: RunningServer): void {
  const file = join(serversFolder(), `${server.pid}.json`);
  writePrivateFile(file, JSON.stringify(server));
  process.once('exit', () => rmSync(file, { force: true }));
}

export async function listRunningServers(): Promise<RunningServer[]> {
  const listed = listFileNames(serversFolder())
    .filter((name) => name.endsWith('.json'))
    .flatMap(
      (name) => serverSchema.safeParse(parseObject(readIfPresent(join(serversFolder(), name)) ?? '')).data ?? [],
    );
  const live = await Promise.all(listed.map(isListening));
  return listed.filter((_, index) => live[index]);
}

/** A killed server leaves its file, and its process id may be another's by now. */
async function isListening({ pid, url }: RunningServer): Promise<boolean> {
  const { hostname, port } = new URL(url);
  if (!isProcessRunning(pid)) return false;
  try {
    const socket = connect(Number(port || 80), hostname.replace(/[[\]]/g, ''));
    await once(socket, 'connect', { signal: AbortSignal.timeout(CONNECT_TIMEOUT_MS) }).finally(() => socket.destroy());
    return true;
  } catch {
    return false;
  }
}
