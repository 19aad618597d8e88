import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { HttpError, parseHost, readJson, requireOwnHost, requireToken } from '../http/guards';
import { bind, handlerFor, type Routes, sendJson, targetOf } from '../http/server';
import { announce, type Listener, obtainToken } from './running-servers';

export const DEFAULT_PORT = 7423;
const HEARTBEAT_MS = 25_000;
const EVERY_ADDRESS: Record<string, string> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

export interface HttpOptions {
  transport: 'http' | 'sse';
  host: string;
  port: number;
  allowedHost: string[];
  project: string;
}

type Handler = (request: IncomingMessage, response: ServerResponse, query: URLSearchParams) => Promise<void>;
type NewServer = (userAgent: string | undefined) => McpServer;

export async function listen(options: HttpOptions, newServer: NewServer): Promise<Listener> {
  const { transport, host, port, project } = options;
  const { token, path } = obtainToken(project);
  const routes = transport === 'http' ? streamableRoutes(newServer) : sseRoutes(newServer);
  const [entrance] = Object.keys(routes);
  const reachedAt = EVERY_ADDRESS[host] ?? host;

  const server = createServer(async (request, response) => {
    try {
      requireOwnHost(request, [reachedAt, ...options.allowedHost]);
      const target = targetOf(request);
      if (target.path === '/health') return sendJson(response, 200, { status: 'ok' });
      requireToken(request, token);
      await handlerFor(routes, request, `The server is at ${entrance}.`)(request, response, target.query);
    } catch (error) {
      if (response.headersSent) return void response.end();
      const { status, message, headers } = error instanceof HttpError ? error : new HttpError(500, 'Internal error.');
      const code = status === 400 ? -32700 : -32000;
      sendJson(response, status, { jsonrpc: '2.0', id: null, error: { code, message } }, headers);
    }
  });
  const boundPort = await bind(server, host, port, 'Choose another with --port, or see `forge mcp status`.');
  const own = {
    pid: process.pid,
    transport,
    url: `http://${parseHost(reachedAt)?.hostname}:${boundPort}${entrance}`,
    token_path: path,
    project,
  };
  try {
    announce(own);
  } catch (error) {
    server.close();
    throw error;
  }
  return own;
}

/** All state is in the store, so each request gets a server of its own, and a restart loses no session. */
function streamableRoutes(newServer: NewServer): Routes<Handler> {
  const POST: Handler = async (request, response) => {
    const body = await readJson(request);
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true });
    const server = newServer(request.headers['user-agent']);
    response.on('close', () => server.close());
    await server.connect(transport);
    await transport.handleRequest(request, response, body);
  };
  return { '/mcp': { POST } };
}

function sseRoutes(newServer: NewServer): Routes<Handler> {
  const streams = new Map<string | null, SSEServerTransport>();
  const GET: Handler = (request, response) => {
    const transport = new SSEServerTransport('/messages', response);
    streams.set(transport.sessionId, transport);
    // Clients and proxies drop a stream that stays silent for minutes.
    const heartbeat = setInterval(() => response.write(':\n\n'), HEARTBEAT_MS);
    response.on('close', () => {
      clearInterval(heartbeat);
      streams.delete(transport.sessionId);
    });
    return newServer(request.headers['user-agent']).connect(transport);
  };
  const POST: Handler = async (request, response, query) => {
    const body = await readJson(request);
    const transport = streams.get(query.get('sessionId'));
    if (!transport) throw new HttpError(404, 'No such session. Open /sse first.');
    await transport.handlePostMessage(request, response, body);
  };
  return { '/sse': { GET }, '/messages': { POST } };
}
