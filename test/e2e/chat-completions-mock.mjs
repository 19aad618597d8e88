// A stand-in for OpenAI's streaming Chat Completions API, on loopback.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';

/** All text in a request's messages, whatever their role. */
function textOf(node) {
  if (typeof node === 'string') return node;
  if (Array.isArray(node)) return node.map(textOf).filter(Boolean).join('\n');
  return node ? textOf([node.content, node.text]) : '';
}

/**
 * `respond({ body, text })` gives `{ text }`, `{ tool, input }` for a call, or both for text that a call follows.
 * `inputTokens` can fill the window.
 */
export async function startChatCompletionsMock(respond) {
  const requests = [];
  const server = createServer(async (req, res) => {
    const raw = Buffer.concat(await req.toArray()).toString();
    if (req.url !== '/v1/chat/completions') return res.writeHead(404).end();
    const body = JSON.parse(raw);
    const request = { body, text: textOf(body.messages) };
    requests.push(request);
    const { tool, text = tool ? undefined : 'OK', input = {}, inputTokens = 100 } = (await respond(request)) ?? {};
    const id = randomUUID();
    const call = { index: 0, id, type: 'function', function: { name: tool, arguments: JSON.stringify(input) } };
    const usage = { prompt_tokens: inputTokens, completion_tokens: 10, total_tokens: inputTokens + 10 };
    const header = { id, object: 'chat.completion.chunk', created: 0, model: body.model };
    const emit = (chunk) => res.write(`data: ${JSON.stringify({ ...header, ...chunk })}\n\n`);
    res.writeHead(200, { 'content-type': 'text/event-stream' });
    emit({ choices: [{ index: 0, delta: { role: 'assistant', content: text, tool_calls: tool && [call] } }] });
    emit({ choices: [{ index: 0, delta: {}, finish_reason: tool ? 'tool_calls' : 'stop' }], usage });
    res.end('data: [DONE]\n\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}/v1`, requests, close };
}
