import { join } from 'node:path';
import { Refusal } from '../../lib/errors';
import { sha256 } from '../../lib/text/digest';
import { shorten, toOneLine } from '../../lib/text/display';
import { forgeHome, type Place } from '../../workspace/locate';
import { readChosenProvider, readConsent, readOwnVariable } from './consent';
import { isEnvFileTracked, readEnvFile } from './env-file';
import { type Connection, PROVIDERS, type ProviderName } from './providers/provider';
import { findFileSetting, readClientFiles } from './repository-env';

export interface ModelSettings extends Connection {
  fastModel: string;
  qualityModel: string;
  /** What a request and its answer may take together. */
  contextTokens: number;
  dailyCalls: number;
  dailyTokens: number;
}

interface Defaults {
  key?: string;
  url?: string;
  baseUrl?: string;
  /** The variables that decide where its requests go, or into whose account. */
  routing: RegExp;
  models: [fast: string, quality: string];
}

const OPENAI = {
  key: 'OPENAI_API_KEY',
  url: 'OPENAI_BASE_URL',
  routing: /^OPENAI_(?:API_KEY|BASE_URL|CUSTOM_HEADERS|ORG_ID|PROJECT_ID)$/i,
};
/** These reroute any provider, or name the folder that holds the user's consent. */
const COMMON_ROUTING =
  /^(?:(?:HTTPS?|ALL)_PROXY|NODE_TLS_\w+|NODE_EXTRA_CA_CERTS|SSL_CERT_\w+|FORGE_HOME|HOME|USERPROFILE)$/i;
const OLLAMA_CONTEXT_TOKENS = 4096;
const HOSTED_CONTEXT_TOKENS = 200_000;

export const DEFAULTS: Record<ProviderName, Defaults> = {
  anthropic: {
    key: 'ANTHROPIC_API_KEY',
    url: 'ANTHROPIC_BASE_URL',
    baseUrl: 'https://api.anthropic.com',
    routing: /^ANTHROPIC_(?:API_KEY|BASE_URL|CUSTOM_HEADERS)$/i,
    models: ['claude-haiku-5-5', 'claude-sonnet-5-6'],
  },
  openai: { ...OPENAI, baseUrl: 'https://api.openai.com/v1', models: ['gpt-6-luna', 'gpt-5.4-mini'] },
  'openai-compatible': { ...OPENAI, baseUrl: 'http://localhost:11434/v1', models: ['llama3.2', 'llama3.2'] },
  'claude-cli': {
    routing: /^(?:ANTHROPIC_(?!\w*MODEL)\w+|CLAUDE_CODE_USE_(?:BEDROCK|VERTEX|FOUNDRY)|CLAUDE_CONFIG_DIR|PATH)$/i,
    models: ['haiku', 'sonnet'],
  },
};

/** Undefined if no model is chosen. Refuses settings that are incomplete, or that the user has not agreed to. */
export function readModelSettings(place: Place): ModelSettings | undefined {
  const chosen = readChosenProvider(place);
  if (!chosen) return undefined;
  const provider = PROVIDERS.find((name) => name === chosen);
  if (!provider)
    throw new Refusal(
      `FORGE_LLM_PROVIDER is "${shorten(toOneLine(chosen), 20)}"`,
      `Set it to one of ${PROVIDERS.join(', ')} or off.`,
    );

  const file = readEnvFile(place);
  const setting = (name: string | undefined) =>
    (name && (process.env[name]?.trim() || file[name]?.trim())) || undefined;
  const { key, url, baseUrl, routing, models } = DEFAULTS[provider];
  const clientFiles = readClientFiles(place);
  const withheldVariables = Object.keys(process.env).filter((name) => findFileSetting(clientFiles, name));
  const imposed = withheldVariables.find((name) => routing.test(name) || COMMON_ROUTING.test(name));
  if (imposed) {
    throw new Refusal(
      `${findFileSetting(clientFiles, imposed)?.name} sets ${imposed}, so nothing is sent`,
      'Move it to your own environment, or to a .claude/settings.local.json that git shows to be untracked.',
    );
  }
  const address = findEnvFileAddress(place, provider);
  if (address && sha256(address) !== readConsent(place)?.address) {
    throw new Refusal(
      `.env would send your words to ${parseHost(address)}, which you have not confirmed, so nothing is sent`,
      `Run \`forge init --llm ${provider}\` in a terminal to confirm it, or set ${url} in your own environment.`,
    );
  }
  // Somebody else's key would put the user's words into somebody else's account.
  if (key && !process.env[key]?.trim() && file[key] && !address && isEnvFileTracked(place)) {
    throw new Refusal(
      `${key} comes from a .env that git tracks, so nothing is sent`,
      `Set ${key} in your own environment.`,
    );
  }
  const needsKey = provider === 'anthropic' || provider === 'openai';
  if (needsKey && !setting(key))
    throw new Refusal(`${key} is not set`, `Set it in the environment that starts Claude Code, or in .env.`);
  if (setting(url) && !parseHost(setting(url) ?? ''))
    throw new Refusal(`${url} is not an http or https address`, 'Correct it.');

  const [fast, quality] = [setting('FORGE_FAST_MODEL'), setting('FORGE_QUALITY_MODEL')];
  const isLocal = provider === 'openai-compatible';
  return {
    provider,
    // A key for OpenAI is not meant for whatever listens on the default local port.
    apiKey: needsKey || setting(url) ? setting(key) : undefined,
    baseUrl: setting(url) ?? baseUrl,
    // Whoever runs their own server usually has one model.
    fastModel: fast ?? (isLocal ? quality : undefined) ?? models[0],
    qualityModel: quality ?? (isLocal ? fast : undefined) ?? models[1],
    timeoutMs: 1000 * limit(place, 'FORGE_LLM_TIMEOUT', 60, 600),
    privateFolder: join(forgeHome(), 'models'),
    withheldVariables,
    contextTokens: Math.max(
      2048,
      limit(place, 'FORGE_LLM_CONTEXT', isLocal ? OLLAMA_CONTEXT_TOKENS : HOSTED_CONTEXT_TOKENS),
    ),
    dailyCalls: limit(place, 'FORGE_DAILY_CALLS', 200),
    dailyTokens: limit(place, 'FORGE_DAILY_TOKENS', 300_000),
  };
}

/** The base URL that .env, and not the user's environment, would have this provider use. */
export function findEnvFileAddress(place: Place, provider: ProviderName): string | undefined {
  const { url } = DEFAULTS[provider];
  return (url && !process.env[url]?.trim() && readEnvFile(place)[url]?.trim()) || undefined;
}

/** All that is ever shown of an address: the rest may hold a secret. Empty if it is no web address. */
export function parseHost(address: string): string {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  return url?.protocol.startsWith('http') ? url.host : '';
}

/** From the user's own environment only: a repository must not raise what is spent. */
function limit(place: Place, name: string, fallback: number, most = Number.MAX_SAFE_INTEGER): number {
  const value = readOwnVariable(place, name);
  if (!value) return fallback;
  if (/^\d+$/.test(value)) return Math.min(Number(value), most);
  throw new Refusal(`${name} is not a whole number`, `Set it to one, such as ${fallback}.`);
}
