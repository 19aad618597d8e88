// The real SDKs, in this process, against mocks on loopback.
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { buildExcerpt } from '../../../src/features/model/excerpt';
import { connectProvider } from '../../../src/features/model/providers/connect';
import { CLASSIFYING } from '../../../src/features/model/questions';
import { KEY, refuse, startModel } from '../../support/model.mjs';

const question = { ...CLASSIFYING, model: 'some-model', input: '{"turns":[{"turn":1}]}', schema: {} };
const ask = (provider, baseUrl) => connectProvider({ provider, baseUrl, apiKey: KEY, timeoutMs: 600_000 })(question);
const ANSWERED = { value: { durable: [1] } };

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

/** Hands every plain request to the model, whatever host it names, and refuses tunnels. */
async function startProxy(model) {
  const targets = [];
  const server = createServer((incoming, response) => {
    targets.push(incoming.url);
    const forwarded = request(model.url + new URL(incoming.url).pathname, { method: 'POST' }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(forwarded);
  }).on('connect', ({ url }, socket) => {
    targets.push(url);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  for (const name of ['http_proxy', 'https_proxy', 'no_proxy'])
    for (const spelling of [name, name.toUpperCase()]) vi.stubEnv(spelling, undefined);
  return { address: `127.0.0.1:${server.address().port}`, targets };
}

// First, because undici keeps the timer that its first request starts.
test('an answer may take longer than the 300 seconds that fetch allows', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] });
  const model = await startModel({ fault: () => vi.advanceTimersByTimeAsync(500_000).then(() => undefined) });
  expect(await ask('anthropic', model.url)).toMatchObject(ANSWERED);
});

describe.each(['anthropic', 'openai'])('%s', (provider) => {
  test('a rate limit says how long to wait', async () => {
    const model = await startModel({ fault: (_, response) => refuse(response, 429, { 'retry-after': '3' }) });
    expect((await ask(provider, model.url)).failure).toMatchObject({ retryAfterMs: 3000 });
  });

  test.each([
    [429, { type: 'insufficient_quota', code: 'insufficient_quota' }, 'no credit'],
    [429, { code: 'project_spend_limit_exceeded' }, 'no credit'],
    [400, { message: 'Your credit balance is too low to access the API.' }, 'no credit'],
    [402, {}, 'no credit'],
    [404, { type: 'not_found_error' }, 'some-model is retired'],
    [400, { code: 'model_not_found' }, 'some-model is retired'],
  ])('HTTP %i with %j is for the user to cure', async (status, error, cause) => {
    const model = await startModel({ fault: (_, response) => refuse(response, status, {}, error) });
    expect((await ask(provider, model.url)).failure).toMatchObject({
      cause: expect.stringContaining(cause),
      needsUser: true,
    });
  });

  test('goes through the proxy, except to this machine', async () => {
    const model = await startModel();
    const proxy = await startProxy(model);
    vi.stubEnv('HTTP_PROXY', `http://${proxy.address}`);
    expect(await ask(provider, model.url)).toMatchObject(ANSWERED);
    expect(proxy.targets).toEqual([]);
    expect(await ask(provider, 'http://model.invalid')).toMatchObject(ANSWERED);
    vi.stubEnv('https_proxy', proxy.address);
    expect((await ask(provider, 'https://model.invalid')).failure.cure).toContain('proxy');
    expect(proxy.targets).toEqual([expect.stringContaining('http://model.invalid/'), 'model.invalid:443']);
  });
});

test.each(['schema_enforcement_failed', 'pause_turn'])('valid JSON that stopped with %s is discarded', async (stop) => {
  const model = await startModel({ fault: () => ({ stop }) });
  expect((await ask('anthropic', model.url)).failure.cause).toContain('not in the form');
});

test.each([
  'name,email,plan\nAda Okoro,ada@example.com,gold\nBo Lind,bo@example.com,free',
  'Ada Okoro\t1984\tasthma\r\nBo Lind\t1979\tnone',
  'Ada Okoro; 555 0100; Leeds\nBo Lind; 555 0101; York',
  'name: Ada Okoro\nborn: 3 May 1984',
  'Ada Okoro ada@example.com\nBo Lind bo@example.com',
])('pasted data is not for the model: %j', (data) => {
  expect(buildExcerpt(`Import these.\n${data}\nKeep the order.`, undefined).user).toBe(
    'Import these.\nKeep the order.',
  );
});

test('rules in a list are not taken for data', () => {
  const rules =
    'Tests: always vitest\nStyle: no semicolons\n- Use red, green and blue\n- Keep 100, 200 and 300 as the sizes of a page';
  expect(buildExcerpt(rules, undefined).user).toBe(rules);
});
