// Fetches the pinned coding agents on first use. They are hundreds of MB each, so the root's `npm install` leaves them out.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execaSync } from 'execa';
import { fetchRuntimes } from './install-runtimes.mjs';

const HERE = fileURLToPath(new URL('.', import.meta.url));
const SCOPE = join(HERE, 'node_modules', '@anthropic-ai');
const EXE = process.platform === 'win32' ? '.exe' : '';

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

/** The same for Copilot CLI. */
export function copilotBinary() {
  return findPinned('@github/copilot', `@github/copilot-${process.platform}-${process.arch}`, `copilot${EXE}`);
}

/** The same for OpenCode. */
export function opencodeBinary() {
  const system = process.platform === 'win32' ? 'windows' : process.platform;
  return findPinned('opencode-ai', `opencode-${system}-${process.arch}`, `bin/opencode${EXE}`);
}

/** Gemini CLI is a script, which Node runs. */
export function geminiScript() {
  return findPinned('@google/gemini-cli', '@google/gemini-cli', 'bundle/gemini.js');
}

/** A file of the installed package `build`, if that has the version to which `client` is pinned. */
function findPinned(client, build, file) {
  const folder = join(HERE, 'node_modules', build);
  const isPinned =
    existsSync(join(folder, file)) && manifestIn(folder).version === manifestIn(HERE).devDependencies[client];
  return isPinned ? join(folder, file) : undefined;
}

/** Claude Code's binary, fetched without the other clients if it is missing. */
export function fetchedClient() {
  if (!clientBinary()) {
    console.log(`Fetching Claude Code ${PINNED_VERSION} (over 300 MB) from npm into test/e2e/node_modules, once.`);
    installClients('--omit=dev');
  }
  return clientBinary();
}

/** Vitest's global set-up for the end-to-end tests. */
export function setup() {
  fetchRuntimes();
  const others = {
    Codex: codexBinary,
    'Copilot CLI': copilotBinary,
    'Gemini CLI': geminiScript,
    OpenCode: opencodeBinary,
  };
  const findMissing = () => Object.keys(others).find((name) => !others[name]());
  if (clientBinary() && !findMissing()) return;
  console.log(`Fetching Claude Code ${PINNED_VERSION} and the other coding agents for the end-to-end tests, once.`);
  installClients('--include=dev');
  if (findMissing()) throw noBuildOf(findMissing());
}

function installClients(choice) {
  // Its install script only links the binary, which the tests run from where it is.
  const flags = [choice, '--ignore-scripts', '--include=optional', '--no-audit', '--no-fund'];
  // The lock file lacks OpenCode's builds for some systems, which `npm ci` would refuse.
  execaSync('npm', ['install', '--no-save', '--prefix', HERE, ...flags], { cwd: HERE, stdio: 'inherit' });
  if (!clientBinary()) throw noBuildOf('Claude Code');
}

const noBuildOf = (client) => new Error(`${client} has no build for ${process.platform} on ${process.arch}`);
