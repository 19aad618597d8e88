// The parts of an HTTP server that the MCP server and the page share.
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { createAdaptorServer, type HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { methodNotAllowed } from 'hono/method-not-allowed';
import { Refusal } from '../../lib/errors';
import { describeError } from '../../store/describe-error';

export type App = Hono<{ Bindings: HttpBindings }>;

export class PortInUse extends Refusal {}

/** An app that answers every failure with JSON, in the shape that `formatError` gives it. */
export function createApp(notFoundMessage: string, formatError: (message: string, status: number) => object): App {
  const app: App = new Hono();
  app.notFound((context) => context.json(formatError(notFoundMessage, 404), 404));
  app.onError((error, context) => {
    if (error instanceof HTTPException) return context.json(formatError(error.message, error.status), error.status);
    const status = error instanceof Refusal ? 409 : 503;
    return context.json(formatError(describeError(error), status), status);
  });
  return app.use(
    methodNotAllowed({
      app,
      onMethodNotAllowed(context, methods) {
        const allow = methods.join(', ');
        return context.json(formatError(`Use ${allow}.`, 405), 405, { allow });
      },
    }),
  );
}

/** Port 0 picks a free port. Returns the port that it listens on. */
export async function startServer(app: App, host: string, port: number, cureIfInUse: string) {
  const server = createAdaptorServer(app);
  await once(server.listen(port, host), 'listening').catch(({ code }: NodeJS.ErrnoException) => {
    if (code === 'EADDRINUSE') throw new PortInUse(`port ${port} is already in use`, cureIfInUse);
    throw new Refusal(`cannot listen on ${host}, port ${port} (${code})`, 'Check the address and --port.');
  });
  return { server, port: (server.address() as AddressInfo).port };
}
