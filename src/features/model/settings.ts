import { join } from 'node:path';
import { Refusal } from '../../lib/errors';
import { toOneLine } from '../../lib/text/controls';
import { sha256 } from '../../lib/text/digest';
import { shorten } from '../../lib/text/display';
import { forgeHome, type Place } from '../../workspace/locate';
import { readChosenProvider, readConsent, readOwnVariable } from './consent';
import { isEnvFileTracked, readEnvFile } from './env-file';
import { type Connection, PROVIDERS, type ProviderName } from './providers/provider';
import { findFileSetting, readClientFiles } from './repository-env';

export interface ModelSettings extends Connection {
  fastModel: string;
  qualityModel: string;
  /** The maximum tokens that a request and its answer may have together. */
  contextTokens: number;
  dailyCalls: number;
  dailyTokens: number;
}

interface Defaults {
  key?: string;
  url?: string;
  baseUrl?: string;
  /** Matches the variables that decide where the provider's requests go, or to whose account. */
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
const MIN_CONTEXT_TOKENS = 2048;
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
  const readVariable = (name: string | undefined) =>
    (name && (process.env[name]?.trim() || file[name]?.trim())) || undefined;
  const { key, url, baseUrl, routing, models } = DEFAULTS[provider];
  const clientFiles = readClientFiles(place);
  const withheldVariables = Object.keys(process.env).filter((name) => findFileSetting(clientFiles, name));
  const routedByRepository = withheldVariables.find((name) => routing.test(name) || COMMON_ROUTING.test(name));
  if (routedByRepository) {
    throw new Refusal(
      `${findFileSetting(clientFiles, routedByRepository)?.name} sets ${routedByRepository}, so nothing is sent`,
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
  // A committed key may be somebody else's, and would send the user's words to that person's account.
  if (key && !process.env[key]?.trim() && file[key] && !address && isEnvFileTracked(place)) {
    throw new Refusal(
      `${key} comes from a .env that git tracks, so nothing is sent`,
      `Set ${key} in your own environment.`,
    );
  }
  const needsKey = provider === 'anthropic' || provider === 'openai';
  if (needsKey && !readVariable(key))
    throw new Refusal(`${key} is not set`, `Set it in the environment that starts your agent, or in .env.`);
  if (readVariable(url) && !parseHost(readVariable(url) ?? ''))
    throw new Refusal(`${url} is not an http or https address`, 'Correct it.');

  const [fast, quality] = [readVariable('FORGE_FAST_MODEL'), readVariable('FORGE_QUALITY_MODEL')];
  const isLocal = provider === 'openai-compatible';
  const usualContext = isLocal ? OLLAMA_CONTEXT_TOKENS : HOSTED_CONTEXT_TOKENS;
  return {
    provider,
    // A key for OpenAI is not meant for whatever listens on the default local port.
    apiKey: needsKey || readVariable(url) ? readVariable(key) : undefined,
    baseUrl: readVariable(url) ?? baseUrl,
    // A local server usually has one model, so either variable sets both.
    fastModel: fast ?? (isLocal ? quality : undefined) ?? models[0],
    qualityModel: quality ?? (isLocal ? fast : undefined) ?? models[1],
    timeoutMs: 1000 * readLimit(place, 'FORGE_LLM_TIMEOUT', 60, 600),
    privateFolder: join(forgeHome(), 'models'),
    withheldVariables,
    contextTokens: Math.max(MIN_CONTEXT_TOKENS, readLimit(place, 'FORGE_LLM_CONTEXT', usualContext)),
    dailyCalls: readLimit(place, 'FORGE_DAILY_CALLS', 200),
    dailyTokens: readLimit(place, 'FORGE_DAILY_TOKENS', 300_000),
  };
}

/** The base URL that .env, and not the user's environment, would have this provider use. */
export function findEnvFileAddress(place: Place, provider: ProviderName): string | undefined {
  const { url } = DEFAULTS[provider];
  return (url && !process.env[url]?.trim() && readEnvFile(place)[url]?.trim()) || undefined;
}

/** Only the host is ever shown, since the rest of a URL may hold a secret. Empty if it is not http or https. */
export function parseHost(address: string): string {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  return url?.protocol.startsWith('http') ? url.host : '';
}

/** Reads the user's own environment only, so that a repository cannot raise the spending. */
function readLimit(place: Place, name: string, fallback: number, maximum = Number.MAX_SAFE_INTEGER): number {
  const value = readOwnVariable(place, name);
  if (!value) return fallback;
  if (/^\d+$/.test(value)) return Math.min(Number(value), maximum);
  throw new Refusal(`${name} is not a whole number`, `Set it to one, such as ${fallback}.`);
}
