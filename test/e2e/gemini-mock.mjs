// A stand-in for the Gemini API, on loopback.
import { once } from 'node:events';
import { createServer } from 'node:http';

const SUMMARY = '<state_snapshot>Mock summary of the session.</state_snapshot>';

const textOf = ({ text, functionResponse }) => text ?? Object.values(functionResponse?.response ?? {}).join('\n');

/**
 * `respond()` answers the agent's requests with `{ text }`, or `{ tool, input }` for a call, or both. `inputTokens` can
 * fill the window. `sent` is all the text of each of those requests.
 */
export async function startGeminiMock(respond) {
  const sent = [];
  const server = createServer(async (req, res) => {
    const { contents = [] } = JSON.parse(Buffer.concat(await req.toArray()).toString() || '{}');
    const isAgent = req.url.includes(':streamGenerateContent');
    if (isAgent) sent.push(contents.flatMap(({ parts }) => parts.map(textOf)).join('\n'));
    const {
      tool,
      input = {},
      text = tool ? '' : 'OK',
      inputTokens = 20_000,
    } = isAgent ? (respond() ?? {}) : { text: SUMMARY };
    const parts = [...(text ? [{ text }] : []), ...(tool ? [{ functionCall: { name: tool, args: input } }] : [])];
    const body = JSON.stringify({
      candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: inputTokens, candidatesTokenCount: 10, totalTokenCount: inputTokens + 10 },
    });
    res.writeHead(200, { 'content-type': isAgent ? 'text/event-stream' : 'application/json' });
    res.end(isAgent ? `data: ${body}\n\n` : body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, sent, close };
}
