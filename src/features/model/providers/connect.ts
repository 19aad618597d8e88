// The entry point of dist/llm.cjs. The SDKs take several Node start-ups to load, so they have a bundle to themselves.
import { anthropic } from './anthropic';
import { claudeCli } from './claude-cli';
import { openai } from './openai';
import type { Connection, Provider } from './provider';

export function connect(connection: Connection): Provider {
  const providers = { anthropic, openai, 'openai-compatible': openai, 'claude-cli': claudeCli };
  return providers[connection.provider](connection);
}
