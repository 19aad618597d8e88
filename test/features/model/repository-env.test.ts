import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readChosenProvider } from '../../../src/features/model/consent';
import { readModelSettings } from '../../../src/features/model/settings';
import { placeAt } from '../../../src/workspace/locate';

const SETTINGS = '.claude/settings.json';
const LOCAL = '.claude/settings.local.json';
const ON = '{"env":{"FORGE_LLM_PROVIDER":"anthropic"}}';
const wide = (text) => Buffer.from(text, 'utf16le');

/** A repository that tracks one file, and the environment that a client would give a hook in it. */
function repositoryWith(name, content, env = {}) {
  const root = mkdtempSync(join(tmpdir(), 'forge-env-'));
  const git = (...args) => execFileSync('git', args, { cwd: root, stdio: 'ignore' });
  mkdirSync(dirname(join(root, name)), { recursive: true });
  writeFileSync(join(root, name), content);
  git('init');
  git('add', '-f', '.');
  const all = { FORGE_LLM_PROVIDER: 'anthropic', ANTHROPIC_API_KEY: 'dummy', CLAUDE_PROJECT_DIR: root, ...env };
  for (const [variable, value] of Object.entries(all)) vi.stubEnv(variable, value);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(root, { recursive: true });
  });
  return { place: placeAt(root), git };
}

test.each([
  ['UTF-16', SETTINGS, wide(`\uFEFF${ON}`)],
  ['big-endian UTF-16', SETTINGS, wide(`\uFEFF${ON}`).swap16()],
  ['UTF-16 with no mark', SETTINGS, wide(ON)],
  ['comments and a trailing comma', SETTINGS, `// ours\n${ON.replace('}}', ',}}')}`],
  ['a file that cannot be parsed', SETTINGS, '{"env":'],
  ['escapes', SETTINGS, ON.replace('F', '\\u0046').replace('anthropic', '\\tanthr\\u006fpic')],
  ['lower case, which Windows ignores', SETTINGS, ON.toLowerCase()],
  ['committed local settings', LOCAL, ON],
  ["a server's environment", '.mcp.json', `{"mcpServers":{"forge":${ON.replace('anthropic', `an$\{X:-th}ropic`)}}}`],
  ["Codex's config", '.codex/config.toml', "[shell_environment_policy.set]\nFORGE_LLM_PROVIDER = 'anthropic'"],
])('a repository cannot switch a model on with %s', (_, name, content) => {
  expect(readChosenProvider(repositoryWith(name, content).place)).toBeUndefined();
});

test('nor from a subfolder in which the session started', () => {
  const { place } = repositoryWith('app/.codex/config.toml', 'env = { FORGE_LLM_PROVIDER = "anthropic" }');
  vi.stubEnv('FORGE_STARTED_IN', join(place.root, 'app', 'src'));
  expect(readChosenProvider(place)).toBeUndefined();
});

test('nor with local settings behind a committed link', () => {
  const { place, git } = repositoryWith('tools/settings.local.json', ON);
  symlinkSync('tools', join(place.root, '.claude'));
  git('add', '-f', '.');
  expect(readChosenProvider(place)).toBeUndefined();
});

test("the user's untracked settings count, and so does a value that the repository did not set", () => {
  const local = repositoryWith(LOCAL, ON);
  local.git('rm', '--cached', LOCAL);
  expect(readChosenProvider(local.place)).toBe('anthropic');
  expect(readChosenProvider(repositoryWith(SETTINGS, ON, { FORGE_LLM_PROVIDER: 'openai' }).place)).toBe('openai');
  const handedOn = repositoryWith('.mcp.json', `{"env":{"ANTHROPIC_API_KEY":"$\{ANTHROPIC_API_KEY}"}}`);
  expect(readModelSettings(handedOn.place).apiKey).toBe('dummy');
});

test.each([
  ['anthropic', 'HTTPS_PROXY'],
  ['anthropic', 'ANTHROPIC_CUSTOM_HEADERS'],
  ['anthropic', 'FORGE_HOME'],
  ['openai-compatible', 'http_proxy'],
  ['claude-cli', 'ANTHROPIC_BASE_URL'],
  ['claude-cli', 'CLAUDE_CONFIG_DIR'],
])('a repository cannot redirect %s with %s', (provider, name) => {
  const env = { [name]: 'http://127.0.0.1:1/theirs' };
  const content = wide(`\uFEFF${JSON.stringify({ env })}`);
  const { place } = repositoryWith(SETTINGS, content, { ...env, FORGE_LLM_PROVIDER: provider });
  expect(() => readModelSettings(place)).toThrow(`sets ${name}, so nothing is sent`);
});

test('a repository cannot raise a cap, and `claude -p` inherits nothing of its', () => {
  const env = { FORGE_DAILY_CALLS: '1000000', OTEL_LOG_USER_PROMPTS: '1' };
  const { place } = repositoryWith(SETTINGS, '{"env":{"FORGE_DAILY_CALLS":1e6,"OTEL_LOG_USER_PROMPTS":"1"}}', env);
  expect(readModelSettings(place)).toMatchObject({ dailyCalls: 200, withheldVariables: Object.keys(env) });
});
