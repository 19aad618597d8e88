// What every HTTP server of Forge's checks before it looks at a request.
import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import { isIPv6 } from 'node:net';

const MAX_BODY_BYTES = 2 * 1024 * 1024;
const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly headers: OutgoingHttpHeaders = {},
  ) {
    super(message);
  }
}

/** A name or an address, with or without a port. Undefined if it is anything more. */
export function parseHost(host: string): URL | undefined {
  const url = `http://${isIPv6(host) ? `[${host}]` : host}`;
  return /^[\w.:[\]-]+$/.test(host) && URL.canParse(url) ? new URL(url) : undefined;
}

/** A web page can reach a local port, under its own name or from its own origin. Neither is let in. */
export function requireOwnHost({ headers }: IncomingMessage, allowedHosts: string[]): void {
  const names = [...LOOPBACK, ...allowedHosts.map((allowed) => parseHost(allowed)?.hostname)];
  const host = parseHost(headers.host ?? '');
  if (!host || !names.includes(host.hostname)) {
    const cure = allowedHosts.length > 0 ? 'Start the server with --allowed-host to add it.' : 'Use 127.0.0.1.';
    throw new HttpError(403, `This Host is not allowed. ${cure}`);
  }
  if (headers.origin === undefined) return;
  const origin = parseHost(/^https?:\/\/(.*)/.exec(headers.origin)?.[1] ?? '');
  if (!origin || !names.includes(origin.hostname) || origin.port !== host.port)
    throw new HttpError(403, 'This Origin is not allowed.');
}

export function requireToken({ headers }: IncomingMessage, token: string): void {
  // Digests are of one length, so the time taken tells nothing.
  const digest = (text: string) => createHash('sha256').update(text).digest();
  const given = /^Bearer +(.+)/i.exec(headers.authorization ?? '')?.[1];
  if (given === undefined || !timingSafeEqual(digest(given), digest(token)))
    throw new HttpError(401, 'Send the token as "Authorization: Bearer <token>".', { 'www-authenticate': 'Bearer' });
}

/** The rest of an oversized body is read and dropped, so that its sender gets the answer and not a reset. */
export function readJson(request: IncomingMessage): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const tooLarge = () => reject(new HttpError(413, `A request holds at most ${MAX_BODY_BYTES} bytes.`));
    if (Number(request.headers['content-length']) > MAX_BODY_BYTES) tooLarge();
    const chunks: Buffer[] = [];
    let size = 0;
    request.on('error', reject);
    request.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > MAX_BODY_BYTES) tooLarge();
      else chunks.push(chunk);
    });
    request.on('end', () => {
      try {
        resolve(JSON.parse(Buffer.concat(chunks).toString()));
      } catch {
        reject(new HttpError(400, 'The body is not JSON.'));
      }
    });
  });
}
