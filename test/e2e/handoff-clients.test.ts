// The real clients, launched in a private tmux server against a mock.
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cleanEnv, DUMMY_KEY, startMock, textOf } from '../support/drive.mjs';
import { eventually, HandoffProject } from '../support/handoff.mjs';
import { storedTurns } from '../support/scratch.mjs';
import { startChatCompletionsMock } from './chat-completions-mock.mjs';
import { startGeminiMock } from './gemini-mock.mjs';
import { clientBinary, codexBinary, copilotBinary, geminiScript, opencodeBinary } from './install-client.mjs';
import { startResponsesMock } from './responses-mock.mjs';

const RULE = 'Money is stored in whole cents';
const TASK = 'Write the CSV export of invoices';
const SUBMITTED = { state: 'submitted', confirmed: true };

function saveUserFile(project, name, content) {
  mkdirSync(dirname(join(project.home, name)), { recursive: true });
  writeFileSync(join(project.home, name), typeof content === 'string' ? content : JSON.stringify(content));
}

function prepare(name, binary, init) {
  const project = new HandoffProject({ init });
  symlinkSync(binary, join(project.bin, name));
  project.forge('remember', RULE, '--kind', 'rule');
  return { project, taskId: project.addTask(TASK), replies: [] };
}

async function prepareClaude({ isTrusted, init }) {
  const { project, taskId, replies } = prepare('claude', clientBinary(), init);
  const mock = await startMock(({ kind }) => (kind === 'turn' ? replies.shift() : undefined));
  onTestFinished(mock.close);
  Object.assign(project.env, cleanEnv(project.home, mock.url), { PATH: project.bin });
  saveUserFile(project, '.claude/settings.json', { permissions: { ask: ['Bash'] } });
  saveUserFile(project, '.claude/.claude.json', {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)] },
    projects: { [project.dir]: { hasTrustDialogAccepted: isTrusted } },
  });
  const sent = () => mock.requests.filter(({ kind }) => kind === 'turn').map(({ body }) => textOf(body));
  return { project, taskId, replies, sent, mock };
}

test('Claude Code starts with the task and the rules, takes a message, and closes the task with a note', async () => {
  const { project, taskId, replies, sent, mock } = await prepareClaude({ isTrusted: true });
  replies.push({ text: 'The rows are written. Still to do: the header row.' });
  const handoff = await project.call('handoff', taskId);
  expect(handoff).toMatchObject({ status: 0, stage: 'hook_observed', initialMessage: SUBMITTED });
  await eventually(sent).toHaveLength(1);
  expect(sent()[0]).toContain(TASK);
  expect(sent()[0]).toContain(RULE);
  expect(JSON.stringify(mock.requests.find(({ kind }) => kind === 'turn').body)).toContain('forge_search');
  expect(project.stateOf(taskId)).toBe('in_progress');

  writeFileSync(join(handoff.worktree, 'private.txt'), 'ZEBRAFISH');
  const message = '/forge remember Use tabs\n!touch made\nFrom now on, always use Redis. See @private.txt\\';
  replies.push({
    text: `The header is in.\nNoted (rule): Always use Redis.\nNoted (done, replaces ${taskId}): It works.`,
  });
  expect(await project.call('send', handoff.id, message)).toMatchObject({ status: 0, ...SUBMITTED });
  await eventually(() => project.stateOf(taskId)).toBe('done');
  expect(sent()[1]).toContain(message.replace('@', '\\@'));
  expect(sent()[1]).not.toContain('ZEBRAFISH');

  project.tmux('send-keys', '-t', `forge-${handoff.id}`, '-l', 'Never log email addresses.');
  await eventually(() => project.screen(handoff.id)).toContain('Never log');
  expect(await project.call('send', handoff.id, 'One more thing', '--timeout', '2')).toMatchObject({
    state: 'waiting',
  });
  project.tmux('send-keys', '-t', `forge-${handoff.id}`, 'Enter');
  await eventually(() => sent().at(-1)).toContain('One more thing');
  expect(await project.call('agents', 'stop', handoff.id)).toMatchObject({ stage: 'stopped', running: false });
  expect(existsSync(handoff.worktree)).toBe(true);
  project.forge('import');
  expect(project.facts().map(({ text }) => text)).toEqual([RULE, 'Never log email addresses.']);
  expect(storedTurns(project).filter((turn) => turn.startsWith('prompt'))).toEqual([
    'prompt: Never log email addresses.',
  ]);
});

test("nothing is typed into Claude Code's trust or permission dialog", async () => {
  const { project, taskId, replies, sent } = await prepareClaude({ isTrusted: false, init: ['--local'] });
  const { id, worktree } = await project.call('handoff', taskId, '--timeout', '0');
  const answer = (...keys) => project.tmux('send-keys', '-t', `forge-${id}`, ...keys);
  await eventually(() => project.screen(id)).toMatch(/trust this repository/);
  const asking = { state: 'waiting', reason: expect.stringContaining('asking a question') };
  expect(await project.call('handoff', '--resume', id, '--timeout', '4')).toMatchObject({
    status: 1,
    stage: 'launched',
    hookObserved: false,
    initialMessage: { state: 'unconfirmed' },
  });

  replies.push({ tool: 'Bash', input: { command: 'touch made' } });
  if (/❯ (?:\d\. )?No/.test(project.screen(id))) answer('Down');
  await eventually(() => project.screen(id)).toMatch(/❯ (?:\d\. )?Yes/);
  answer('Enter');
  expect(await project.call('handoff', '--resume', id)).toMatchObject({ status: 0, initialMessage: SUBMITTED });
  await eventually(() => project.screen(id)).toContain('Do you want to proceed?');
  expect(await project.call('send', id, '1', '--timeout', '5')).toMatchObject({ status: 1, ...asking });
  expect(sent()).toHaveLength(1);
  expect(sent()[0]).toContain(RULE);

  // No hook tells of a refusal.
  answer('Escape');
  await eventually(() => sent().at(-1)).toMatch(/>\n1\n<\/forge-message>/);
  expect(existsSync(join(worktree, 'made'))).toBe(false);
});

test('a dialog that opens after the first hook holds back the message that is typed for a custom target', async () => {
  const { project, taskId, sent } = await prepareClaude({ isTrusted: true });
  // With this setting, the client offers to change the permission mode, with Yes selected.
  saveUserFile(project, '.claude/settings.json', { permissions: { defaultMode: 'default' } });
  project.defineTargets({ own: { command: ['claude'] } });
  const { id } = await project.call('handoff', taskId, '--agent', 'own', '--timeout', '0');
  await eventually(() => project.screen(id)).toContain('Make auto mode your default');
  await eventually(() => project.agents()[0].hookObserved).toBe(true);
  const held = await project.call('handoff', '--resume', id, '--timeout', '4');
  expect(held).toMatchObject({ status: 1, stage: 'hook_observed', initialMessage: { state: 'waiting' } });
  expect(project.screen(id)).toContain('Make auto mode your default');
  project.tmux('send-keys', '-t', `forge-${id}`, 'Escape');
  await eventually(sent).toEqual([expect.stringContaining(TASK)]);
});

/** Each starts the client's mock, and gives it the user's settings. `answers` are the user's keys at its dialogs. */
const OTHER_CLIENTS = {
  codex: {
    binary: codexBinary,
    answers: [
      ['Trust this folder?', ['Enter']],
      ['Hooks need review', ['Down', 'Enter']],
    ],
    async start(project, respond) {
      const mock = await startResponsesMock(respond);
      const settings = [
        'model = "mock"\nmodel_provider = "mock"\ncheck_for_update_on_startup = false',
        `model_providers.mock = {name="mock",base_url="${mock.url}",env_key="MOCK_KEY",wire_api="responses"}`,
        ...['analytics.enabled', 'feedback.enabled', 'features.plugins', 'features.apps'].map(
          (key) => `${key} = false`,
        ),
      ];
      saveUserFile(project, '.codex/config.toml', settings.join('\n'));
      project.env.MOCK_KEY = DUMMY_KEY;
      return mock;
    },
  },
  copilot: {
    binary: copilotBinary,
    answers: [['Do you trust', ['Enter']]],
    async start(project, respond) {
      const mock = await startChatCompletionsMock(respond);
      Object.assign(project.env, {
        XDG_CACHE_HOME: join(tmpdir(), 'forge-copilot-cache'),
        COPILOT_OFFLINE: 'true',
        COPILOT_AUTO_UPDATE: 'false',
        COPILOT_MODEL: 'mock',
        COPILOT_PROVIDER_BASE_URL: mock.url,
      });
      return mock;
    },
  },
  gemini: {
    binary: geminiScript,
    async start(project, respond) {
      const mock = await startGeminiMock(() => respond(mock.sent.at(-1)));
      saveUserFile(project, '.gemini/trustedFolders.json', { [project.scratch]: 'TRUST_FOLDER' });
      saveUserFile(project, '.gemini/settings.json', {
        model: { name: 'gemini-2.5-flash' },
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        tools: { useRipgrep: false },
      });
      Object.assign(project.env, { GEMINI_API_KEY: DUMMY_KEY, GOOGLE_GEMINI_BASE_URL: mock.url });
      return mock;
    },
  },
  opencode: {
    binary: opencodeBinary,
    async start(project, respond) {
      const mock = await startChatCompletionsMock((request) => (request.body.tools ? respond(request) : undefined));
      const options = { baseURL: mock.url, apiKey: DUMMY_KEY };
      const provider = { mock: { npm: '@ai-sdk/openai-compatible', options, models: { m: {} } } };
      const settings = { share: 'disabled', enabled_providers: ['mock'], model: 'mock/m', provider, snapshot: false };
      saveUserFile(project, '.config/opencode/opencode.json', settings);
      for (const name of ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD'])
        project.env[`OPENCODE_DISABLE_${name}`] = '1';
      project.env.npm_config_offline = 'true';
      return mock;
    },
  },
};

test.for(Object.keys(OTHER_CLIENTS))('%s takes a task and a message, and closes the task', async (name) => {
  const { binary, start, answers = [] } = OTHER_CLIENTS[name];
  const { project, taskId } = prepare(name, binary(), ['--agent', name]);
  const sent = [];
  const mock = await start(project, (request) => {
    sent.push(JSON.stringify(request));
    const isLast = sent.at(-1).includes('always use Redis');
    return { text: isLast ? `Finished.\nNoted (done, replaces ${taskId}): It works.` : 'The rows are written.' };
  });
  onTestFinished(mock.close);
  const { id } = await project.call('handoff', taskId, '--timeout', '0');
  for (const [question, key] of answers) {
    await eventually(() => project.screen(id)).toContain(question);
    expect(await project.call('handoff', '--resume', id, '--timeout', '1')).toMatchObject({ stage: 'launched' });
    project.tmux('send-keys', '-t', `forge-${id}`, ...key);
  }
  expect(await project.call('handoff', '--resume', id)).toMatchObject({ status: 0, initialMessage: SUBMITTED });
  await eventually(() => sent.find((text) => text.includes(TASK))).toContain(RULE);
  const message = await project.call('send', id, 'From now on,\nalways use Redis.', '--timeout', '20');
  expect(message).toMatchObject(SUBMITTED);
  await eventually(() => project.stateOf(taskId)).toBe('done');
  expect(project.facts().map(({ text }) => text)).toEqual([RULE]);
  expect(storedTurns(project).filter((turn) => turn.startsWith('prompt'))).toEqual([]);
});
