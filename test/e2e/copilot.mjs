// Drives the real Copilot CLI against a mock, with nothing of this machine's but PATH.
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { startChatCompletionsMock } from './chat-completions-mock.mjs';
import { copilotBinary } from './install-client.mjs';

/** One `copilot -p` run. `replies` script the model. `sent` is the text of each request, the summariser's too. */
export async function runCopilot(project, prompt, { replies = [], args = [], env } = {}) {
  const script = [...replies];
  const mock = await startChatCompletionsMock((request) => {
    const isSummary = /checkpoint summary|<overview>/i.test(JSON.stringify(request.body.messages.at(-1)));
    return isSummary ? { text: '<overview>Work goes on.</overview>' } : script.shift();
  });
  const settings = {
    ...project.env,
    // The client unpacks itself here, which takes seconds.
    XDG_CACHE_HOME: join(tmpdir(), 'forge-copilot-cache'),
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_ALLOW_ALL: 'true',
    COPILOT_MODEL: 'mock',
    COPILOT_PROVIDER_BASE_URL: mock.url,
    COPILOT_PROVIDER_MAX_PROMPT_TOKENS: '100000',
    ...env,
  };
  const options = { cwd: project.dir, env: settings, extendEnv: false, stdin: 'ignore', timeout: 100_000 };
  const { stdout } = await execa(copilotBinary(), [...args, '-p', prompt], options).finally(mock.close);
  return { stdout, requests: mock.requests, sent: mock.requests.map(({ text }) => text) };
}
