// The entry point of dist/bridge.cjs: the MCP client that asks another Forge.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import * as z from 'zod';
import { version } from '../../../package.json';
import { shorten, toOneLine } from '../../lib/text/display';
import { parseObject } from '../../lib/text/json';
import { BRIDGED, type Bridge, type RemoteHit } from './bridge';

const TIMEOUT_MS = 5000;
const MAX_HITS = 25;

const line = (limit: number) => z.string().transform((text) => shorten(toOneLine(text), limit));
const answer = z.object({
  results: z.array(
    z.object({
      type: z.enum(['fact', 'turn']),
      kind: line(20),
      snippet: line(400),
      at: z.iso.datetime({ offset: true }),
      project: line(100),
      id: line(20).optional(),
      status: line(20).optional(),
      speaker: line(20).optional(),
      outdated: z.boolean().optional(),
      guess: z.boolean().optional(),
    }),
  ),
});
const reply = z.object({ content: z.tuple([z.object({ text: z.string() })]), isError: z.boolean().optional() });

export async function ask(bridge: Bridge, query: string): Promise<RemoteHit[]> {
  const client = new Client({ name: 'forge-bridge', version });
  const options = { timeout: TIMEOUT_MS };
  // Closing also ends the waits that the SDK sets no limit on.
  const deadline = setTimeout(() => client.close(), 2 * TIMEOUT_MS);
  try {
    await client.connect(transportTo(bridge), options);
    const call = { name: 'forge_query_memory', arguments: { query }, _meta: { [BRIDGED]: true } };
    const result = reply.safeParse(await client.callTool(call, undefined, options)).data;
    if (result?.isError) throw new Error(result.content[0].text);
    const hits = answer.safeParse(parseObject(result?.content[0].text ?? '')).data?.results;
    if (!hits) throw new Error('its answer was not a list of results');
    return hits.slice(0, MAX_HITS).map((hit) => ({ ...hit, remote: true }));
  } finally {
    clearTimeout(deadline);
    await client.close();
  }
}

function transportTo(bridge: Bridge): Transport {
  if ('url' in bridge) {
    const headers: Record<string, string> = bridge.key ? { authorization: `Bearer ${bridge.key}` } : {};
    return new StreamableHTTPClientTransport(bridge.url, { requestInit: { headers, redirect: 'error' } });
  }
  // The command is the user's own, and the query never enters it. The SDK passes on only HOME, PATH and the like.
  const [command, flag] = process.platform === 'win32' ? ['cmd', '/c'] : ['sh', '-c'];
  // Closing ends only the process that was started, so a simple command takes the shell's place.
  const isSimple = command === 'sh' && !/[;&|(\n]|^\s*(?:\w+=|exec )/.test(bridge.command);
  return new StdioClientTransport({
    command,
    args: [flag, isSimple ? `exec ${bridge.command}` : bridge.command],
    stderr: 'ignore',
  });
}
