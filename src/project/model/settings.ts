import { type Connection, PROVIDERS, type ProviderName } from '../../llm/provider';
import { sha256 } from '../../text/digest';
import { oneLine, shorten } from '../../text/display';
import { Refusal } from '../errors';
import type { Place } from '../locate';
import { chosenProvider, isSetByRepository, ownVariable, readConsent } from './consent';
import { envFileValues, isEnvFileTracked } from './env-file';

export interface ModelSettings extends Connection {
  fastModel: string;
  qualityModel: string;
  dailyCalls: number;
  dailyTokens: number;
}

interface Defaults {
  key?: string;
  url?: string;
  baseUrl?: string;
  models: [fast: string, quality: string];
}

const OPENAI = { key: 'OPENAI_API_KEY', url: 'OPENAI_BASE_URL' };

export const DEFAULTS: Record<ProviderName, Defaults> = {
  anthropic: {
    key: 'ANTHROPIC_API_KEY',
    url: 'ANTHROPIC_BASE_URL',
    baseUrl: 'https://api.anthropic.com',
    models: ['claude-haiku-5-5', 'claude-sonnet-5-6'],
  },
  openai: { ...OPENAI, baseUrl: 'https://api.openai.com/v1', models: ['gpt-5.4-nano', 'gpt-5.4-mini'] },
  'openai-compatible': { ...OPENAI, baseUrl: 'http://localhost:11434/v1', models: ['llama3.2', 'llama3.2'] },
  'claude-cli': { models: ['haiku', 'sonnet'] },
};

/** Undefined if no model is chosen. Refuses settings that are incomplete, or that the user has not agreed to. */
export function modelSettings(place: Place): ModelSettings | undefined {
  const chosen = chosenProvider(place);
  if (!chosen) return undefined;
  const provider = PROVIDERS.find((name) => name === chosen);
  if (!provider)
    throw new Refusal(
      `FORGE_LLM_PROVIDER is "${shorten(oneLine(chosen), 20)}"`,
      `Set it to one of ${PROVIDERS.join(', ')} or off.`,
    );

  const file = envFileValues(place);
  const setting = (name: string | undefined) =>
    (name && (process.env[name]?.trim() || file[name]?.trim())) || undefined;
  const { key, url, baseUrl, models } = DEFAULTS[provider];
  const imposed = [key, url].find((name) => name && isSetByRepository(place, name));
  if (imposed) {
    throw new Refusal(
      `.claude/settings.json sets ${imposed}, so nothing is sent`,
      'Move it to .claude/settings.local.json, or to your own environment.',
    );
  }
  const address = addressFromEnvFile(place, provider);
  if (address && sha256(address) !== readConsent(place)?.address) {
    throw new Refusal(
      `.env would send your words to ${hostOf(address)}, which you have not confirmed, so nothing is sent`,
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
  if (setting(url) && !hostOf(setting(url) ?? ''))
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
    dailyCalls: limit(place, 'FORGE_DAILY_CALLS', 200),
    dailyTokens: limit(place, 'FORGE_DAILY_TOKENS', 300_000),
  };
}

/** The base URL that .env, and not the user's environment, would have this provider use. */
export function addressFromEnvFile(place: Place, provider: ProviderName): string | undefined {
  const { url } = DEFAULTS[provider];
  return (url && !process.env[url]?.trim() && envFileValues(place)[url]?.trim()) || undefined;
}

/** All that is ever shown of an address: the rest may hold a secret. Empty if it is no web address. */
export function hostOf(address: string): string {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  return url?.protocol.startsWith('http') ? url.host : '';
}

/** From the user's own environment only: a repository must not raise what is spent. */
function limit(place: Place, name: string, fallback: number, most = Number.MAX_SAFE_INTEGER): number {
  const value = ownVariable(place, name);
  if (!value) return fallback;
  if (/^\d+$/.test(value)) return Math.min(Number(value), most);
  throw new Refusal(`${name} is not a whole number`, `Set it to one, such as ${fallback}.`);
}
