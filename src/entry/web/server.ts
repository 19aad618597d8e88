import { secureHeaders } from 'hono/secure-headers';
import { getMimeType } from 'hono/utils/mime';
import { DEFAULT_PAGE_PORT } from '../../workspace/page-port';
import { limitBodySize, rejectRequest, requireOwnHost, requireToken } from '../http/guards';
import { createApp, PortInUse, startServer } from '../http/server';
import type { Access } from './access';
import { addApiRoutes } from './api';

/** The built files of page/, by name. scripts/build.mjs fills this in. */
declare const PAGE_FILES: Record<string, string>;

const HOST = '127.0.0.1';

const [SELF, NONE] = [["'self'"], ["'none'"]];
const CONTENT_SECURITY_POLICY = {
  defaultSrc: NONE,
  scriptSrc: SELF,
  styleSrc: SELF,
  imgSrc: SELF,
  connectSrc: SELF,
  baseUri: NONE,
  formAction: NONE,
  frameAncestors: NONE,
  trustedTypes: NONE,
  requireTrustedTypesFor: ["'script'"],
};

/** With no port given it takes the default, or a free one if that is busy. */
export async function servePage(cwd: string, access: Access, wantedPort?: number) {
  const app = createApp('There is nothing here. The page is at /.', (error) => ({ error }));
  app.use(secureHeaders({ contentSecurityPolicy: CONTENT_SECURITY_POLICY, strictTransportSecurity: false }));
  app.use((context, next) => {
    context.header('cache-control', 'no-store');
    return next();
  }, requireOwnHost([]));

  // The page's files hold nothing of the project's, and are needed before it can send a token.
  for (const [name, text] of Object.entries(PAGE_FILES)) {
    const headers = { 'content-type': getMimeType(name) ?? 'text/plain' };
    app.get(name === 'index.html' ? '/' : `/${name}`, (context) => context.body(text, 200, headers));
  }
  app.post('/ticket/:secret', (context) => {
    const token = access.redeemTicket(context.req.param('secret'));
    return token ? context.json({ token }) : rejectRequest(401, 'This ticket was used already, or has expired.');
  });
  app.use('/api/*', requireToken(access.acceptedTokens), limitBodySize);
  addApiRoutes(app, cwd);

  const listenOn = (port: number) => startServer(app, HOST, port, 'Choose another with --port; 0 picks a free one.');
  const { port } = await listenOn(wantedPort ?? DEFAULT_PAGE_PORT).catch((error: unknown) => {
    if (wantedPort === undefined && error instanceof PortInUse) return listenOn(0);
    throw error;
  });
  return { origin: `http://${HOST}:${port}`, port };
}
