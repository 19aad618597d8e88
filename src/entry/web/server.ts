import { randomBytes } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { Refusal } from '../../lib/errors';
import { toOneLine } from '../../lib/text/display';
import { explainError } from '../../store/faults';
import { HttpError, requireOwnHost, requireToken } from '../http/guards';
import { bind, handlerFor, PortInUse, type Routes, sendJson, targetOf } from '../http/server';
import { apiRoutes, type Handler } from './api';

/** The built files of page/, by name. scripts/build.mjs fills this in. */
declare const PAGE_FILES: Record<string, string>;

export const DEFAULT_PORT = 7424;
const HOST = '127.0.0.1';
const UNKNOWN_PATH = 'There is nothing here. The page is at /.';

const FILES: Routes<{ name: string; type: string }> = {
  '/': { GET: { name: 'index.html', type: 'text/html' } },
  '/main.js': { GET: { name: 'main.js', type: 'text/javascript' } },
  '/style.css': { GET: { name: 'style.css', type: 'text/css' } },
  '/icon.svg': { GET: { name: 'icon.svg', type: 'image/svg+xml' } },
};

const HEADERS = {
  'content-security-policy': [
    ...['script', 'style', 'img', 'connect'].map((sort) => `${sort}-src 'self'`),
    ...['default-src', 'base-uri', 'form-action', 'frame-ancestors', 'trusted-types'].map((name) => `${name} 'none'`),
    "require-trusted-types-for 'script'",
  ].join('; '),
  'cache-control': 'no-store',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};

/** With no port given it takes the default, or a free one if that is busy. The token lasts as long as the process. */
export async function servePage(
  cwd: string,
  wantedPort?: number,
): Promise<{ url: string; port: number; token: string }> {
  const token = randomBytes(24).toString('hex');
  const api = apiRoutes(cwd);
  const server = createServer((request, response) =>
    answer(request, response, api, token).catch((error: unknown) => {
      const { status, message, headers } = asHttpError(error);
      sendJson(response, status, { error: message }, headers);
    }),
  );
  const bindTo = (port: number) => bind(server, HOST, port, 'Choose another with --port; 0 picks a free one.');
  const port = await bindTo(wantedPort ?? DEFAULT_PORT).catch((error: unknown) => {
    if (wantedPort === undefined && error instanceof PortInUse) return bindTo(0);
    throw error;
  });
  // A browser sends the fragment to no server, and puts it in no Referer.
  return { url: `http://${HOST}:${port}/#token=${token}`, port, token };
}

async function answer(request: IncomingMessage, response: ServerResponse, api: Routes<Handler>, token: string) {
  for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
  requireOwnHost(request, []);
  if (targetOf(request).path.startsWith('/api/')) {
    requireToken(request, token);
    return sendJson(response, 200, await handlerFor(api, request, UNKNOWN_PATH)(request));
  }
  // The page's own files hold nothing of the project's, and are needed before it can send a token.
  const { name, type } = handlerFor(FILES, request, UNKNOWN_PATH);
  response.writeHead(200, { 'content-type': `${type}; charset=utf-8` }).end(PAGE_FILES[name]);
}

function asHttpError(error: unknown): HttpError {
  if (error instanceof HttpError) return error;
  return new HttpError(error instanceof Refusal ? 409 : 503, causeAndCure(error));
}

export function causeAndCure(error: unknown): string {
  const { message, cure } = explainError(error);
  return toOneLine(`${message}. ${cure}`);
}
