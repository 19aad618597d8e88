import type { ModelSettings } from './settings';

// Sizes are measured in bytes, not characters: a Chinese character is about one token, and an English one a quarter.
export const BYTES_PER_TOKEN = 3;
/** The part of a small context that is kept for the answer and the server's own framing. */
const ANSWER_SHARE = 0.3;

export function measureBytes(data: unknown): number {
  return Buffer.byteLength(JSON.stringify(data));
}

/** How many bytes of input fit beside these instructions. Ollama silently cuts a request that is longer. */
export function measureRoom({ contextTokens }: ModelSettings, instructions: string): number {
  return contextTokens * (1 - ANSWER_SHARE) * BYTES_PER_TOKEN - Buffer.byteLength(instructions);
}
