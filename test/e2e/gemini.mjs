// Drives the real Gemini CLI: headless with -p, and as a person does, in a terminal of a private tmux server.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { DUMMY_KEY } from '../support/drive.mjs';
import { startGeminiMock } from './gemini-mock.mjs';
import { geminiScript } from './install-client.mjs';

const SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  tools: { useRipgrep: false },
  ui: { showSpinner: false },
};
const IDLE = 'Type your message';
const POLL_MS = 150;
const MAX_POLLS = 300;

const readFooter = (screen) => screen.trimEnd().split('\n').slice(-10).join('\n');

/** Does what the user does at Gemini CLI's question. */
export function trustFolder(project) {
  saveUserFile(project, 'trustedFolders.json', { [project.dir]: 'TRUST_FOLDER' });
}

function saveUserFile(project, name, value) {
  mkdirSync(join(project.home, '.gemini'), { recursive: true });
  writeFileSync(join(project.home, '.gemini', name), JSON.stringify(value));
}

/** Gemini CLI gets nothing of this machine's but PATH, and all that would use the network is switched off. */
async function withMock(project, args, work) {
  saveUserFile(project, 'settings.json', SETTINGS);
  const replies = [];
  const mock = await startGeminiMock(() => replies.shift());
  const env = { ...project.env, GEMINI_API_KEY: DUMMY_KEY, GOOGLE_GEMINI_BASE_URL: mock.url };
  const command = [process.execPath, geminiScript(), '-m', 'gemini-2.5-flash', '--yolo', ...args];
  const options = { cwd: project.dir, env: { ...env, GEMINI_CLI_NO_RELAUNCH: 'true' }, extendEnv: false };
  try {
    return { ...(await work(command, options, replies, mock.sent)), sent: mock.sent };
  } finally {
    mock.close();
  }
}

/** One headless run. A prompt is text, or `{ text, replies }`. `sent` is the text of each of the agent's requests. */
export function runGemini(project, prompt, args = []) {
  return withMock(project, [...args, '-p', prompt.text ?? prompt], ([program, ...rest], options, replies) => {
    replies.push(...(prompt.replies ?? []));
    return execa(program, rest, { ...options, stdin: 'ignore', timeout: 100_000 });
  });
}

/** One session in a terminal. A step is `{ text, replies, until }`, and is over when the screen shows `until`. */
export function talkToGemini(project, steps, args = []) {
  return withMock(project, args, async (command, options, replies) => {
    const server = ['-S', join(project.scratch, 'tmux'), '-f', '/dev/null'];
    const tmux = (...words) => execa('tmux', [...server, ...words], { ...options, reject: false });
    const readScreen = async () => (await tmux('capture-pane', '-p', '-J', '-S', '-500')).stdout;
    const waitFor = async (isReady) => {
      for (let poll = 0; !(await isReady()); poll++) {
        if (poll === MAX_POLLS) throw new Error(`Gemini CLI is stuck at:\n${await readScreen()}`);
        await sleep(POLL_MS);
      }
    };
    const shows = (text) => async () => {
      const screen = await readScreen();
      const footer = readFooter(screen);
      return screen.match(text) && footer.includes(IDLE) && !/esc to cancel|Executing Hook/.test(footer);
    };
    const send = async (text) => {
      await tmux('send-keys', '-l', text);
      await waitFor(async () => !readFooter(await readScreen()).includes(IDLE));
      // An Enter that comes with the text is taken for part of a paste.
      await sleep(POLL_MS);
      await tmux('send-keys', 'Enter');
    };
    try {
      await tmux('new-session', '-d', '-x', '160', '-y', '100', ...command);
      await waitFor(shows(IDLE));
      const screens = [];
      for (const step of steps) {
        replies.push(...(step.replies ?? []));
        await send(step.text);
        await waitFor(shows(step.until ?? step.replies.at(-1).text));
        screens.push(await readScreen());
      }
      await send('/quit');
      await waitFor(async () => (await tmux('has-session')).failed);
      return { screens };
    } finally {
      await tmux('kill-server');
    }
  });
}
