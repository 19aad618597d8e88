// The entry point of dist/bridge.cjs: the MCP client that asks another Forge.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import * as z from 'zod';
import { version } from '../../../package.json';
import { toOneLine } from '../../lib/text/controls';
import { shorten } from '../../lib/text/display';
import { parseObject } from '../../lib/text/json';
import { BRIDGED, type Bridge } from './bridge-settings';

const TIMEOUT_MS = 5000;
const MAX_HITS = 25;

const shortLine = (limit: number) => z.string().transform((text) => shorten(toOneLine(text), limit));
const resultsSchema = z.object({
  results: z.array(
    z.object({
      type: z.enum(['fact', 'turn']),
      kind: shortLine(20),
      snippet: shortLine(400),
      at: z.iso.datetime({ offset: true }),
      project: shortLine(100),
      id: shortLine(20).optional(),
      status: shortLine(20).optional(),
      speaker: shortLine(20).optional(),
      outdated: z.boolean().optional(),
      guess: z.boolean().optional(),
    }),
  ),
});
const replySchema = z.object({ content: z.tuple([z.object({ text: z.string() })]), isError: z.boolean().optional() });

export type RemoteHit = z.infer<typeof resultsSchema>['results'][number] & { remote: true };

export async function queryBridge(bridge: Bridge, query: string): Promise<RemoteHit[]> {
  const client = new Client({ name: 'forge-bridge', version });
  const options = { timeout: TIMEOUT_MS };
  // Closing also ends the waits that the SDK sets no limit on.
  const deadline = setTimeout(() => client.close(), 2 * TIMEOUT_MS);
  try {
    await client.connect(createTransport(bridge), options);
    const call = { name: 'forge_query_memory', arguments: { query }, _meta: { [BRIDGED]: true } };
    const result = replySchema.safeParse(await client.callTool(call, undefined, options)).data;
    if (result?.isError) throw new Error(result.content[0].text);
    const hits = resultsSchema.safeParse(parseObject(result?.content[0].text ?? '')).data?.results;
    if (!hits) throw new Error('its answer was not a list of results');
    return hits.slice(0, MAX_HITS).map((hit) => ({ ...hit, remote: true }));
  } finally {
    clearTimeout(deadline);
    await client.close();
  }
}

function createTransport(bridge: Bridge): Transport {
  if ('url' in bridge) {
    const headers: Record<string, string> = bridge.key ? { authorization: `Bearer ${bridge.key}` } : {};
    return new StreamableHTTPClientTransport(bridge.url, { requestInit: { headers, redirect: 'error' } });
  }
  // The command is the user's own, and the query is never part of it. The SDK passes on only HOME, PATH and the like.
  if (process.platform === 'win32') {
    // As an argument its quotes would get backslashes, which cmd does not read.
    const env = { FORGE_BRIDGE_LINE: bridge.command };
    return new StdioClientTransport({
      command: 'cmd',
      args: ['/d', '/c', '%FORGE_BRIDGE_LINE%'],
      env,
      stderr: 'ignore',
    });
  }
  // Closing kills only the direct child, so a simple command is run with `exec`, in place of the shell.
  const isSimple = !/[;&|(\n]|^\s*(?:\w+=|exec )/.test(bridge.command);
  const args = ['-c', isSimple ? `exec ${bridge.command}` : bridge.command];
  return new StdioClientTransport({ command: 'sh', args, stderr: 'ignore' });
}
