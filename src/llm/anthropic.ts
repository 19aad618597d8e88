import Anthropic from '@anthropic-ai/sdk';
import { CUT_OFF, parsed, REFUSED } from './failures';
import type { Connection, Provider } from './provider';
import { CLIENT_OPTIONS, timed } from './sdk';

export function anthropic({ apiKey, baseUrl, timeoutMs }: Connection): Provider {
  const client = new Anthropic({
    apiKey,
    // Otherwise the SDK would also send a token that it finds in the environment.
    authToken: null,
    baseURL: baseUrl,
    ...CLIENT_OPTIONS,
  });
  return timed(timeoutMs, async ({ model, instructions, input, schema, maxTokens }, signal) => {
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
    if (stop_reason === 'refusal') return { failure: REFUSED, tokens };
    if (stop_reason === 'max_tokens' || stop_reason === 'model_context_window_exceeded')
      return { failure: CUT_OFF, tokens };
    return parsed(content.find((block) => block.type === 'text')?.text, tokens);
  });
}
