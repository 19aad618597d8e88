// A stand-in for OpenAI's Responses API, on loopback.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';

/** All text in a request's input, whatever its role. */
function textOf(node) {
  if (typeof node === 'string') return node;
  if (Array.isArray(node)) return node.map(textOf).filter(Boolean).join('\n');
  return node ? textOf([node.content, node.text, node.output]) : '';
}

/**
 * `respond(request)` gives `{ text }`, or `{ tool, namespace, input }` for a call, which may have a `preface`.
 * `inputTokens` can fill the window.
 */
export async function startResponsesMock(respond) {
  const requests = [];
  const server = createServer(async (req, res) => {
    const raw = Buffer.concat(await req.toArray()).toString();
    if (req.url !== '/v1/responses') return res.writeHead(404).end();
    const body = JSON.parse(raw);
    const { request_kind: kind } = JSON.parse(req.headers['x-codex-turn-metadata'] ?? '{}');
    const request = { kind, body, text: textOf(body.input) };
    requests.push(request);
    const { text = 'OK', preface, tool, namespace, input = {}, inputTokens = 100 } = respond(request) ?? {};
    const id = randomUUID();
    const say = (text) => ({
      type: 'message',
      id: `msg_${id}`,
      role: 'assistant',
      content: [{ type: 'output_text', text }],
    });
    const item = tool
      ? { type: 'function_call', call_id: id, name: tool, namespace, arguments: JSON.stringify(input) }
      : say(text);
    const usage = { input_tokens: inputTokens, output_tokens: 10, total_tokens: inputTokens + 10 };
    const emit = (type, data) => res.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
    res.writeHead(200, { 'content-type': 'text/event-stream' });
    emit('response.created', { response: { id } });
    if (preface) emit('response.output_item.done', { item: { ...say(preface), phase: 'commentary' } });
    emit('response.output_item.done', { item });
    emit('response.completed', { response: { id, usage } });
    res.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}/v1`, requests, close };
}
