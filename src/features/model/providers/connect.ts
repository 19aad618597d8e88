// The entry point of dist/llm.cjs. The SDKs take several Node start-ups to load, so they have a bundle to themselves.
import { connectAnthropic } from './anthropic';
import { connectClaudeCli } from './claude-cli';
import { connectOpenAi } from './openai';
import type { Connection, Provider } from './provider';

export function connectProvider(connection: Connection): Provider {
  const providers = {
    anthropic: connectAnthropic,
    openai: connectOpenAi,
    'openai-compatible': connectOpenAi,
    'claude-cli': connectClaudeCli,
  };
  return providers[connection.provider](connection);
}
