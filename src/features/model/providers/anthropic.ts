import Anthropic from '@anthropic-ai/sdk';
import { classifyStopReason, parseAnswer } from './failures';
import type { Connection, Provider } from './provider';
import { addTimeout, buildClientOptions } from './sdk';

export function connectAnthropic(connection: Connection): Provider {
  const { apiKey, timeoutMs } = connection;
  // Without `authToken: null`, the SDK would also send a token that it finds in the environment.
  const client = new Anthropic({ apiKey, authToken: null, ...buildClientOptions(connection) });
  return addTimeout(timeoutMs, async ({ model, instructions, input, schema, maxTokens }, signal) => {
    const { content, stop_reason, usage } = await client.messages.create(
      {
        model,
        system: instructions,
        messages: [{ role: 'user', content: input }],
        max_tokens: maxTokens,
        output_config: { format: { type: 'json_schema', schema } },
      },
      { signal },
    );
    const tokens = usage.input_tokens + usage.output_tokens;
    const failure = classifyStopReason(stop_reason);
    if (failure) return { failure, tokens };
    return parseAnswer(content.find((block) => block.type === 'text')?.text, tokens);
  });
}
