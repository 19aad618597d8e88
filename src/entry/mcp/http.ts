import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import { ErrorCode } from '@modelcontextprotocol/sdk/types.js';
import { limitBodySize, parseHost, readJsonBody, rejectRequest, requireOwnHost, requireToken } from '../http/guards';
import { type App, createApp, startServer } from '../http/server';
import { type RunningServer, readOrCreateToken, registerServer } from './running-servers';

export const DEFAULT_PORT = 7423;
const HEARTBEAT_MS = 25_000;
const JSON_RPC_SERVER_ERROR = -32_000;
const LOOPBACK_FOR_WILDCARD: Record<string, string> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

export interface HttpOptions {
  transport: 'http' | 'sse';
  host: string;
  port: number;
  allowedHost: string[];
  project: string;
}

type ServerFactory = (userAgent: string | undefined) => McpServer;

export async function serveOverHttp(options: HttpOptions, createServer: ServerFactory): Promise<RunningServer> {
  const { transport, host, project } = options;
  const { token, path } = readOrCreateToken(project);
  const endpoint = transport === 'http' ? '/mcp' : '/sse';
  const reachableHost = LOOPBACK_FOR_WILDCARD[host] ?? host;

  const app = createApp(`The server is at ${endpoint}.`, formatJsonRpcError);
  app.use(requireOwnHost([reachableHost, ...options.allowedHost]));
  app.all('/health', (context) => context.json({ status: 'ok' }));
  app.use(requireToken([token]), limitBodySize);
  if (transport === 'http') addStreamableRoute(app, createServer);
  else addSseRoutes(app, createServer);

  const cureIfInUse = 'Choose another with --port, or see `forge mcp status`.';
  const { server, port } = await startServer(app, host, options.port, cureIfInUse);
  const url = `http://${parseHost(reachableHost)?.hostname}:${port}${endpoint}`;
  const running = { pid: process.pid, transport, url, token_path: path, project };
  try {
    registerServer(running);
  } catch (error) {
    server.close();
    throw error;
  }
  return running;
}

function formatJsonRpcError(message: string, status: number): object {
  const code = status === 400 ? ErrorCode.ParseError : JSON_RPC_SERVER_ERROR;
  return { jsonrpc: '2.0', id: null, error: { code, message } };
}

/** All state is in the store, so each request gets a server of its own, and a restart loses no session. */
function addStreamableRoute(app: App, createServer: ServerFactory): void {
  app.post('/mcp', async (context) => {
    const parsedBody = await readJsonBody(context);
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
    const server = createServer(context.req.header('user-agent'));
    context.env.outgoing.on('close', () => server.close());
    await server.connect(transport);
    return transport.handleRequest(context.req.raw, { parsedBody });
  });
}

/** The SDK's SSE transport writes to Node's response itself. */
function addSseRoutes(app: App, createServer: ServerFactory): void {
  const streams = new Map<string | undefined, SSEServerTransport>();
  app.get('/sse', async ({ req, env: { outgoing } }) => {
    const transport = new SSEServerTransport('/messages', outgoing);
    streams.set(transport.sessionId, transport);
    // Clients and proxies drop a stream that stays silent for minutes.
    const heartbeat = setInterval(() => outgoing.write(':\n\n'), HEARTBEAT_MS);
    outgoing.on('close', () => {
      clearInterval(heartbeat);
      streams.delete(transport.sessionId);
    });
    await createServer(req.header('user-agent')).connect(transport);
    return RESPONSE_ALREADY_SENT;
  });
  app.post('/messages', async (context) => {
    const body = await readJsonBody(context);
    const transport = streams.get(context.req.query('sessionId'));
    if (!transport) rejectRequest(404, 'No such session. Open /sse first.');
    await transport.handlePostMessage(context.env.incoming, context.env.outgoing, body);
    return RESPONSE_ALREADY_SENT;
  });
}
