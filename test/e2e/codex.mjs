// Drives the real Codex through `codex app-server`, the protocol that its terminal interface speaks.
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { DUMMY_KEY } from '../support/drive.mjs';
import { codexBinary } from './install-client.mjs';
import { startResponsesMock } from './responses-mock.mjs';

const SUMMARY = { text: 'Mock summary of the session.' };

/** Starts Codex with nothing of this machine's but PATH, and with all that would use the network switched off. */
export function startCodex(project, args, url, cwd = project.dir) {
  const settings = [
    'model="mock"',
    'model_provider="mock"',
    `model_providers.mock={name="mock",base_url="${url}",env_key="MOCK_KEY",wire_api="responses"}`,
    'model_context_window=200000',
    'check_for_update_on_startup=false',
    ...['analytics.enabled', 'feedback.enabled', 'features.plugins', 'features.apps'].map((key) => `${key}=false`),
  ];
  const env = { ...project.env, CODEX_HOME: join(project.home, '.codex'), MOCK_KEY: DUMMY_KEY };
  mkdirSync(env.CODEX_HOME, { recursive: true });
  const options = { cwd, env, signal: AbortSignal.timeout(100_000), killSignal: 'SIGKILL' };
  return spawn(codexBinary(), [...settings.flatMap((setting) => ['-c', setting]), ...args], options);
}

async function withServer(project, cwd, respond, work) {
  const mock = await startResponsesMock(respond);
  const child = startCodex(project, ['app-server'], mock.url, cwd);
  const [closed, stderr] = [once(child, 'close'), child.stderr.toArray()];
  const [messages, events] = [new EventEmitter(), []];
  const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  child.stdin.on('error', () => {});
  createInterface({ input: child.stdout }).on('line', (line) => {
    const message = JSON.parse(line);
    if (message.method) events.push(message);
    messages.emit('event');
    // The user allows a tool call.
    if (message.method === 'mcpServer/elicitation/request') send({ id: message.id, result: { action: 'accept' } });
    messages.emit(message.method ? `${message.method} ${message.params?.threadId}` : `answer ${message.id}`, message);
  });
  const exited = closed.then(async () => Promise.reject(new Error(`Codex exited: ${(await stderr).join('')}`)));
  exited.catch(() => {});
  const next = (name) => Promise.race([once(messages, name), exited]);
  let id = 0;
  const ask = async (method, params) => {
    send({ id: ++id, method, params });
    const [{ result, error }] = await next(`answer ${id}`);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  };
  try {
    await ask('initialize', {
      clientInfo: { name: 'forge-test', version: '1' },
      capabilities: { experimentalApi: true },
    });
    send({ method: 'initialized' });
    return { ...(await work(ask, next, events)), events, requests: mock.requests };
  } finally {
    child.stdin.end();
    await closed.finally(mock.close);
  }
}

/** Does what the user does at Codex's two questions: trusts the project, and then its hooks. Returns the hooks. */
export function trust(project, { hooks = true, cwd = project.dir } = {}) {
  const work = async (ask) => {
    const save = (keyPath, value) => ask('config/batchWrite', { edits: [{ keyPath, value, mergeStrategy: 'upsert' }] });
    await save('projects', { [project.dir]: { trust_level: 'trusted' } });
    const [listed] = (await ask('hooks/list', { cwds: [cwd] })).data;
    const state = listed.hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]);
    if (hooks) await save('hooks.state', Object.fromEntries(state));
    return listed;
  };
  return withServer(project, cwd, () => {}, work);
}

/**
 * One session. A prompt is text, `/compact`, or `{ text, replies, isReverted }`. `start` holds settings for a new thread.
 * `sent` is the text of each request of the loop.
 */
export async function talkToCodex(project, prompts, { cwd = project.dir, resume, subagents = 0, start } = {}) {
  let replies = [];
  const respond = ({ kind }) => (kind === 'compaction' ? SUMMARY : replies.shift());
  const run = await withServer(project, cwd, respond, async (ask, next, events) => {
    const { thread } = await (resume
      ? ask('thread/resume', { threadId: resume })
      : ask('thread/start', { cwd, ...start }));
    const threadId = thread.id;
    // Codex starts a turn without the tools of a server that is slow to start.
    const callsForge = prompts.some((prompt) => prompt.replies?.some(({ namespace }) => namespace === 'mcp__forge'));
    const hasStarted = ({ method, params }) =>
      method === 'mcpServer/startupStatus/updated' && params.status !== 'starting';
    while (callsForge && !events.some(hasStarted)) await next('event');
    for (const prompt of prompts) {
      const { text = prompt } = prompt;
      replies = [...(prompt.replies ?? [])];
      const [, { turn }] = await Promise.all([
        next(`turn/completed ${threadId}`),
        text === '/compact'
          ? ask('thread/compact/start', { threadId })
          : ask('turn/start', { threadId, input: [{ type: 'text', text }] }),
      ]);
      if (prompt.isReverted) await ask('thread/revert', { threadId, beforeTurnId: turn.id });
    }
    const finished = () => events.filter(({ method }) => method === 'turn/completed').length;
    while (finished() < prompts.length + subagents) await next('event');
    return { threadId };
  });
  return { ...run, sent: run.requests.filter(({ kind }) => kind === 'turn').map(({ text }) => text) };
}
