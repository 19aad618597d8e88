import { once } from 'node:events';
import { createServer } from 'node:http';
import { execa } from 'execa';
import { onTestFinished, vi } from 'vitest';
import { FORGE } from './host.mjs';
import { scratchProject } from './scratch.mjs';

export const KEY = 'dummy-key-for-the-model-mock';
export const NO_EDITS = { add: [], reword: [], merge: [], withdraw: [], tensions: [] };

/** The rules take nothing from this turn, and a model would. */
export const OBLIQUE = 'the clinics would riot if the receipts lost their logo';
export const OBLIQUE_FACT = {
  turn: 1,
  kind: 'constraint',
  text: 'Receipts must keep the logo of the clinics.',
  quote: OBLIQUE,
  replaces: [],
};

/**
 * Speaks the Anthropic and OpenAI APIs on loopback. Every turn is classified as durable, and `edit(input)` answers
 * the second step. `fault(request, response)` may return true after answering by itself, or fields to override.
 */
export async function startModel({ edit = () => ({}), fault = () => undefined } = {}) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const raw = Buffer.concat(await incoming.toArray()).toString();
    const body = JSON.parse(raw);
    const input = JSON.parse(body.messages.at(-1).content);
    const request = { path: incoming.url, headers: incoming.headers, body, raw, input };
    requests.push(request);
    const override = await fault(request, response);
    if (override === true) return;
    const answer = input.facts ? { ...NO_EDITS, ...edit(input) } : { durable: input.turns?.map(({ turn }) => turn) };
    const { text = JSON.stringify(answer), stop } = override ?? {};
    const reply = incoming.url.endsWith('/messages')
      ? {
          content: [{ type: 'text', text }],
          stop_reason: stop ?? 'end_turn',
          usage: { input_tokens: 90, output_tokens: 10 },
        }
      : { choices: [{ message: { content: text }, finish_reason: stop ?? 'stop' }], usage: { total_tokens: 100 } };
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

export function refuse(response, status, headers = {}, error = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify({ error: { message: `no, ${KEY}`, ...error } }));
  return true;
}

export function environmentFor({ url }) {
  return { ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: url, OPENAI_API_KEY: KEY, OPENAI_BASE_URL: `${url}/v1` };
}

/** A project whose user has the mock's address and key in their environment, and has chosen `provider`. */
export function projectUsing(model, provider = 'anthropic') {
  const project = scratchProject({ init: false });
  Object.assign(project.env, environmentFor(model));
  project.forge('init', ...(provider ? ['--llm', provider] : []));
  onTestFinished(async () => {
    for (const pid of await workersOf(project)) process.kill(pid, 'SIGKILL');
  });
  return project;
}

/** Without blocking, since the mock runs in this process. */
export function forge(project, ...args) {
  return execa(process.execPath, [FORGE, ...args], {
    cwd: project.dir,
    env: project.env,
    extendEnv: false,
    reject: false,
  });
}

export async function workersOf(project) {
  const lines = (await execa('ps', ['-axww', '-o', 'pid=,args='])).stdout.split('\n');
  return lines
    .filter((line) => line.includes(project.home) && line.endsWith(' work'))
    .map((line) => Number.parseInt(line, 10));
}

export function eventually(check) {
  return vi.waitFor(check, { timeout: 60_000, interval: 100 });
}

export function workerGone(project) {
  return eventually(async () => {
    if ((await workersOf(project)).length > 0) throw new Error('the worker is still running');
  });
}

export function modelCheck(project) {
  return JSON.parse(project.run(['doctor', '--json']).stdout).find(({ name }) => name === 'model');
}
