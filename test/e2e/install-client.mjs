// Fetches the pinned Claude Code and Codex on first use. Each is over 300 MB, so the root's `npm install` leaves them out.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execaSync } from 'execa';

const HERE = fileURLToPath(new URL('.', import.meta.url));
const SCOPE = join(HERE, 'node_modules', '@anthropic-ai');

const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

export const PINNED_VERSION = manifestIn(HERE).dependencies['@anthropic-ai/claude-code'];

/** The pinned client's binary for this machine, if it is installed. */
export function clientBinary() {
  const isMusl = process.platform === 'linux' && !process.report.getReport().header.glibcVersionRuntime;
  const name = `claude-code-${process.platform}-${process.arch}${isMusl ? '-musl' : ''}`;
  const binary = join(SCOPE, name, process.platform === 'win32' ? 'claude.exe' : 'claude');
  return existsSync(binary) && manifestIn(join(SCOPE, name)).version === PINNED_VERSION ? binary : undefined;
}

/** The same for Codex. */
export function codexBinary() {
  const platform = `${process.platform}-${process.arch}`;
  const folder = join(HERE, 'node_modules', '@openai', `codex-${platform}`);
  const pinned = `${manifestIn(HERE).devDependencies['@openai/codex']}-${platform}`;
  if (!existsSync(folder) || manifestIn(folder).version !== pinned) return undefined;
  const [target] = readdirSync(join(folder, 'vendor'));
  return join(folder, 'vendor', target, 'bin', process.platform === 'win32' ? 'codex.exe' : 'codex');
}

/** Claude Code's binary, fetched without Codex if it is missing. */
export function fetchedClient() {
  if (!clientBinary()) {
    console.log(`Fetching Claude Code ${PINNED_VERSION} (over 300 MB) from npm into test/e2e/node_modules, once.`);
    installClients('--omit=dev');
  }
  return clientBinary();
}

/** Vitest's global set-up for the end-to-end tests. */
export function setup() {
  if (clientBinary() && codexBinary()) return;
  console.log(`Fetching Claude Code ${PINNED_VERSION} and Codex for the end-to-end tests, once.`);
  installClients('--include=dev');
  if (!codexBinary()) throw noBuildOf('Codex');
}

function installClients(choice) {
  // Its install script only links the binary, which the tests run from where it is.
  const flags = [choice, '--ignore-scripts', '--include=optional', '--no-audit', '--no-fund'];
  execaSync('npm', ['ci', '--prefix', HERE, ...flags], { cwd: HERE, stdio: 'inherit' });
  if (!clientBinary()) throw noBuildOf('Claude Code');
}

const noBuildOf = (client) => new Error(`${client} has no build for ${process.platform} on ${process.arch}`);
