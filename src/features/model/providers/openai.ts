import OpenAI from 'openai';
import { CUT_OFF, parseAnswer, REFUSED } from './failures';
import type { Connection, Provider } from './provider';
import { addTimeout, buildClientOptions } from './sdk';

/** OpenAI itself, or a server that speaks its Chat Completions API. */
export function connectOpenAi(connection: Connection): Provider {
  const { provider, apiKey, timeoutMs } = connection;
  const client = new OpenAI({
    // The SDK insists on a key; a null header leaves it out.
    apiKey: apiKey ?? 'none',
    defaultHeaders: apiKey ? undefined : { Authorization: null },
    ...buildClientOptions(connection),
  });
  return addTimeout(timeoutMs, async ({ model, instructions, input, schema, maxTokens }, signal) => {
    // OpenAI's reasoning models refuse the older name, and other servers often lack the newer.
    const limit = provider === 'openai' ? { max_completion_tokens: maxTokens } : { max_tokens: maxTokens };
    const { choices, usage } = await client.chat.completions.create(
      {
        model,
        messages: [
          { role: 'system', content: instructions },
          { role: 'user', content: input },
        ],
        response_format: { type: 'json_schema', json_schema: { name: 'answer', strict: true, schema } },
        ...limit,
      },
      { signal },
    );
    const [choice] = choices;
    const tokens = usage?.total_tokens ?? 0;
    if (choice?.message.refusal || choice?.finish_reason === 'content_filter') return { failure: REFUSED, tokens };
    if (choice?.finish_reason === 'length') return { failure: CUT_OFF, tokens };
    return parseAnswer(choice?.message.content, tokens);
  });
}
