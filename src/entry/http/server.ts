// Listening, routing and answering, for the MCP server and the page alike.
import { once } from 'node:events';
import type { IncomingMessage, OutgoingHttpHeaders, Server, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Refusal } from '../../lib/errors';
import { HttpError } from './guards';

/** By path, then by method. */
export type Routes<Handler> = Record<string, Record<string, Handler>>;

export class PortInUse extends Refusal {}

/** Returns the port, which for 0 is a free one. */
export async function bind(server: Server, host: string, port: number, ifInUse: string): Promise<number> {
  await once(server.listen(port, host), 'listening').catch(({ code }: NodeJS.ErrnoException) => {
    if (code === 'EADDRINUSE') throw new PortInUse(`port ${port} is already in use`, ifInUse);
    throw new Refusal(`cannot listen on ${host}, port ${port} (${code})`, 'Check the address and --port.');
  });
  return (server.address() as AddressInfo).port;
}

export function targetOf({ url = '' }: IncomingMessage): { path: string; query: URLSearchParams } {
  const [path = '', ...query] = url.split('?');
  return { path, query: new URLSearchParams(query.join('?')) };
}

export function handlerFor<Handler>(routes: Routes<Handler>, request: IncomingMessage, ifUnknown: string): Handler {
  const { path } = targetOf(request);
  const methods = Object.hasOwn(routes, path) ? routes[path] : undefined;
  if (!methods) throw new HttpError(404, ifUnknown);
  const allow = Object.keys(methods).join(', ');
  const handler = methods[request.method ?? ''];
  if (!handler) throw new HttpError(405, `Use ${allow}.`, { allow });
  return handler;
}

export function sendJson(
  response: ServerResponse,
  status: number,
  value: unknown,
  headers?: OutgoingHttpHeaders,
): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value));
}
