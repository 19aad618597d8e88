// What Forge's HTTP servers check before they act on a request.

import { isIPv6 } from 'node:net';
import type { HttpBindings } from '@hono/node-server';
import type { Context, MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import { timingSafeEqual } from 'hono/utils/buffer';

const MAX_BODY_BYTES = 2 * 1024 * 1024;
const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]'];

export function rejectRequest(status: HTTPException['status'], message: string): never {
  throw new HTTPException(status, { message });
}

/** Accepts a name or an address, with or without a port, and nothing more. */
export function parseHost(host: string): URL | undefined {
  const url = `http://${isIPv6(host) ? `[${host}]` : host}`;
  return /^[\w.:[\]-]+$/.test(host) && URL.canParse(url) ? new URL(url) : undefined;
}

/** Keeps out other web pages, which can reach a local port by DNS rebinding (Host) or a cross-site request (Origin). */
export function requireOwnHost(allowedHosts: string[]): MiddlewareHandler {
  const names = [...LOOPBACK_NAMES, ...allowedHosts.map((allowed) => parseHost(allowed)?.hostname)];
  const cure = allowedHosts.length > 0 ? 'Start the server with --allowed-host to add it.' : 'Use 127.0.0.1.';
  return ({ req }, next) => {
    const host = parseHost(req.header('host') ?? '');
    if (!host || !names.includes(host.hostname)) rejectRequest(403, `This Host is not allowed. ${cure}`);
    const originHeader = req.header('origin');
    if (originHeader === undefined) return next();
    const origin = parseHost(/^https?:\/\/(.*)/.exec(originHeader)?.[1] ?? '');
    if (!origin || !names.includes(origin.hostname) || origin.port !== host.port)
      rejectRequest(403, 'This Origin is not allowed.');
    return next();
  };
}

/** Hono's `bearerAuth` refuses most punctuation, and FORGE_MCP_API_KEY may be any printable ASCII. */
export function requireToken(acceptedTokens: Iterable<string>): MiddlewareHandler {
  return async (context, next) => {
    const given = /^Bearer +(.+)/i.exec(context.req.header('authorization') ?? '')?.[1] ?? '';
    for (const token of acceptedTokens) if (await timingSafeEqual(token, given)) return next();
    context.header('www-authenticate', 'Bearer');
    rejectRequest(401, 'Send the token as "Authorization: Bearer <token>".');
  };
}

export const limitBodySize = bodyLimit({
  maxSize: MAX_BODY_BYTES,
  onError({ env }: Context<{ Bindings: HttpBindings }>) {
    // Unless the rest of the body is read and dropped, its sender gets a reset connection.
    env.outgoing.once('finish', () => env.incoming.removeAllListeners('data').resume());
    rejectRequest(413, `A request holds at most ${MAX_BODY_BYTES} bytes.`);
  },
});

export function readJsonBody({ req }: Context): Promise<unknown> {
  return req.json().catch(() => rejectRequest(400, 'The body is not JSON.'));
}
