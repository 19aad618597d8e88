// Drives the real OpenCode: through `opencode serve`, whose API its terminal interface uses, and through `opencode run`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { DUMMY_KEY } from '../support/drive.mjs';
import { startChatCompletionsMock } from './chat-completions-mock.mjs';
import { opencodeBinary } from './install-client.mjs';

const SWITCHED_OFF = ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD'];

/** Starts OpenCode against a mock, with all that would use the network switched off. */
async function start(project, args, model, cwd = project.dir) {
  const mock = await startChatCompletionsMock(({ body, text }) => {
    const kind = body.tools ? 'sent' : text.includes('title generator') ? 'titles' : 'summaries';
    model[kind].push(text);
    return kind === 'sent' ? model.replies.shift() : { text: `Mock text for ${kind}.` };
  });
  const provider = {
    npm: '@ai-sdk/openai-compatible',
    options: { baseURL: mock.url, apiKey: DUMMY_KEY },
    models: { m: { limit: { context: 200_000, output: 4000 } } },
  };
  const settings = { share: 'disabled', enabled_providers: ['mock'], model: 'mock/m', provider: { mock: provider } };
  const env = {
    ...project.env,
    ...Object.fromEntries(SWITCHED_OFF.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
    OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...settings, snapshot: false }),
    // At each start OpenCode tries to install its package for plugin authors.
    npm_config_offline: 'true',
  };
  const child = spawn(opencodeBinary(), args, { cwd, env, stdio: ['ignore', 'pipe', 'ignore'] });
  const exited = once(child, 'exit').finally(mock.close);
  onTestFinished(() => child.kill('SIGKILL') && exited);
  return { child, exited };
}

const makeModel = (replies = []) => ({ replies, sent: [], titles: [], summaries: [] });

/** `sent` is the text of each request of the agent's loop. */
export async function runOpenCode(project, args, { replies, cwd } = {}) {
  const model = makeModel(replies);
  const { child, exited } = await start(project, ['run', ...args], model, cwd);
  child.stdout.resume();
  const [exitCode] = await exited;
  return { ...model, exitCode };
}

export async function serveOpenCode(project) {
  const model = makeModel();
  const { child, exited } = await start(project, ['serve', '--hostname', '127.0.0.1', '--port', '0'], model);
  const url = await new Promise((resolve, reject) => {
    const lines = createInterface({ input: child.stdout });
    lines.on('line', (line) => line.includes('listening') && resolve(/http:\S+/.exec(line)[0]));
    exited.then(() => reject(new Error('OpenCode exited')));
  });
  const get = async (path) => (await fetch(url + path)).json();
  const post = async (path, body = {}) => {
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(url + path, { method: 'POST', headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  };
  return {
    model,
    get,
    post,
    newSession: async () => (await post('/session')).id,
    /** Resolves to the last reply's message when the turn is over. */
    async say(session, text, ...replies) {
      model.replies = replies;
      return (await post(`/session/${session}/message`, { parts: [{ type: 'text', text }] })).info;
    },
    compact: (session) => post(`/session/${session}/summarize`, { providerID: 'mock', modelID: 'm' }),
    async quit() {
      await post('/global/dispose');
      child.kill('SIGKILL');
      await exited;
    },
  };
}
