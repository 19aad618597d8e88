import * as z from 'zod/mini';
import type { Database } from '../../store/database';
import { CUT_OFF, MALFORMED } from './providers/failures';
import type { Failure, Provider } from './providers/provider';
import { readLedger, updateLedger } from './queue';

import type { ModelSettings } from './settings';

// Sizes are measured in bytes, not characters: a Chinese character is about one token, and an English one a quarter.
const BYTES_PER_TOKEN = 3;
/** The part of a small context that is kept for the answer and the server's own framing. */
const ANSWER_SHARE = 0.3;
const TYPICAL_ANSWER_TOKENS = 300;
/** How long a worker stays registered after a request's timeout, so that it can store the answer. */
const STORING_MS = 30_000;

const TOO_LONG: Failure = {
  cause: "the request would not fit in the model's context, so it was not sent",
  cure: 'Give the server a larger context, and set FORGE_LLM_CONTEXT to its size in tokens.',
};

const CAP_REACHED: Failure = {
  cause: "today's cap on model use is reached",
  cure: 'It goes on tomorrow (UTC); to spend more, raise FORGE_DAILY_CALLS or FORGE_DAILY_TOKENS.',
  lasting: true,
};

export interface Model {
  settings: ModelSettings;
  provider: Provider;
}

export class ModelFailure extends Error {
  constructor(
    readonly failure: Failure,
    /** The daily cap or a Retry-After stopped the request, so it does not count as an attempt. */
    readonly wasHeldBack = false,
  ) {
    super(failure.cause);
  }
}

export function connectModel(settings: ModelSettings): Model {
  const { connectProvider } = require('./llm.cjs') as typeof import('./providers/connect');
  return { settings, provider: connectProvider(settings) };
}

export function measureBytes(data: unknown): number {
  return Buffer.byteLength(JSON.stringify(data));
}

/** How many bytes of input fit beside these instructions. Ollama silently cuts a request that is longer. */
export function measureRoom({ contextTokens }: ModelSettings, instructions: string): number {
  return contextTokens * (1 - ANSWER_SHARE) * BYTES_PER_TOKEN - Buffer.byteLength(instructions);
}

export function estimateTokens(bytes: number, calls = 1): number {
  return Math.ceil(bytes / BYTES_PER_TOKEN) + calls * TYPICAL_ANSWER_TOKENS;
}

/** Makes one request within the daily cap, and returns the validated answer. Throws a ModelFailure. */
export async function askModel<Answer extends z.ZodMiniType>(
  db: Database,
  { settings, provider }: Model,
  model: string,
  { instructions, answer, maxTokens }: { instructions: string; answer: Answer; maxTokens: number },
  data: unknown,
): Promise<z.infer<Answer>> {
  const input = JSON.stringify(data);
  if (Buffer.byteLength(input) > measureRoom(settings, instructions)) throw new ModelFailure(TOO_LONG);
  const estimate = estimateTokens(Buffer.byteLength(instructions + input));
  const inputTokens = estimate - TYPICAL_ANSWER_TOKENS;
  // Counted before the call, so that one that is killed half-way still counts.
  const leftToday = db.write(() => {
    const { calls, tokens, problem, worker } = readLedger(db);
    const retryAfterMs = (problem?.retryAfter ?? 0) - Date.now();
    if (problem && retryAfterMs > 0) throw new ModelFailure({ ...problem, retryAfterMs }, true);
    if (calls >= settings.dailyCalls || tokens + estimate > settings.dailyTokens)
      throw new ModelFailure(CAP_REACHED, true);
    updateLedger(db, () => ({ calls: calls + 1, tokens: tokens + estimate }));
    // Otherwise a second worker would send the same turns while this one waits for a slow model.
    const until = Date.now() + settings.timeoutMs + STORING_MS;
    if (worker?.pid === process.pid && worker.until < until) updateLedger(db, () => ({ worker: { ...worker, until } }));
    return settings.dailyTokens - tokens - inputTokens;
  });
  const allowed = Math.min(maxTokens, settings.contextTokens - estimate, leftToday);
  const { $schema: _, ...schema } = z.toJSONSchema(answer);
  const result = await provider({ model, instructions, input, schema, maxTokens: allowed });
  if (result.tokens > 0)
    db.write(() => updateLedger(db, ({ tokens }) => ({ tokens: Math.max(0, tokens - estimate) + result.tokens })));
  if ('failure' in result) {
    const isCutByCap = result.failure.cause === CUT_OFF.cause && allowed === leftToday;
    throw isCutByCap ? new ModelFailure(CAP_REACHED, true) : new ModelFailure(result.failure);
  }
  const checked = answer.safeParse(result.value);
  if (!checked.success) throw new ModelFailure(MALFORMED);
  return checked.data;
}
