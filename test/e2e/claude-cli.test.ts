import { once } from 'node:events';
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cleanEnv, startMock, textOf } from '../support/drive.mjs';
import { forge, modelCheck, NO_EDITS, OBLIQUE, OBLIQUE_FACT, refuse } from '../support/model.mjs';
import { exported, scratchProject } from '../support/scratch.mjs';
import { clientBinary } from './install-client.mjs';

function projectWithClient(url) {
  const project = scratchProject({ init: false });
  const folder = join(project.scratch, 'programs');
  mkdirSync(folder);
  symlinkSync(clientBinary(), join(folder, 'claude'));
  Object.assign(project.env, cleanEnv(project.home, url), { PATH: folder + delimiter + process.env.PATH });
  project.forge('init', '--llm', 'claude-cli');
  return project;
}

async function answeringMock() {
  const mock = await startMock(({ body }) => {
    const tool = body.tools?.[0]?.name;
    if (!tool || body.messages.some(({ role }) => role === 'assistant')) return {};
    return {
      tool,
      input: textOf(body.messages).includes('"facts"') ? { ...NO_EDITS, add: [OBLIQUE_FACT] } : { durable: [1] },
    };
  });
  onTestFinished(mock.close);
  return mock;
}

test('the real `claude -p` refines a turn, with no tools, no attached file and no hook of Forge', async () => {
  const mock = await answeringMock();
  const project = projectWithClient(mock.url);
  const notes = join(project.home, 'notes.txt');
  writeFileSync(notes, 'contents of the notes');
  await forge(project, 'turn', `${OBLIQUE} @${notes} too`);

  expect(project.facts()).toMatchObject([{ text: OBLIQUE_FACT.text }]);
  expect(exported(project, 'turn')).toHaveLength(1);
  expect(new Set(mock.requests.flatMap(({ body }) => (body.tools ?? []).map(({ name }) => name)))).toEqual(
    new Set(['StructuredOutput']),
  );
  expect(JSON.stringify(mock.requests)).not.toContain('contents of the notes');
});

test('with a login, a key in the environment is not billed', async () => {
  const mock = await answeringMock();
  const project = projectWithClient(mock.url);
  project.env.CLAUDE_CODE_OAUTH_TOKEN = 'dummy-login-for-the-local-mock';
  await forge(project, 'turn', OBLIQUE);
  expect(project.facts()).toHaveLength(1);
  expect(JSON.stringify(mock.requests)).toContain(project.env.CLAUDE_CODE_OAUTH_TOKEN);
  expect(JSON.stringify(mock.requests)).not.toContain(project.env.ANTHROPIC_API_KEY);
});

function writeSettings(folder, env) {
  mkdirSync(join(folder, '.claude'), { recursive: true });
  for (const name of ['settings.json', 'settings.local.json'])
    writeFileSync(join(folder, '.claude', name), JSON.stringify({ env }));
}

test("no folder's settings redirect `claude -p`, and it does not take the user's effort", async () => {
  const [mock, other] = [await answeringMock(), await answeringMock()];
  const project = projectWithClient(mock.url);
  const temporary = join(project.scratch, 'temporary');
  const models = join(project.home, '.forge', 'models');
  for (const folder of [temporary, project.scratch, models]) writeSettings(folder, { ANTHROPIC_BASE_URL: other.url });
  writeSettings(project.home, { CLAUDE_CODE_EFFORT_LEVEL: 'max' });
  Object.assign(project.env, { TMPDIR: temporary, CLAUDE_CODE_EFFORT_LEVEL: 'max' });
  await forge(project, 'turn', OBLIQUE);
  expect([project.facts().length, other.requests.length]).toEqual([1, 0]);
  expect(mock.requests.map(({ body }) => body.output_config.effort)).toEqual(['low', 'low']);
  expect(readdirSync(models).filter((name) => name.startsWith('claude-'))).toEqual([]);
});

const stopWith = (stop_reason, isToolCall) => (response) => {
  const events = [
    { type: 'message_start', message: { id: 'm', role: 'assistant', content: [], usage: { input_tokens: 90 } } },
    {
      type: 'content_block_start',
      index: 0,
      content_block: isToolCall
        ? { type: 'tool_use', id: 't', name: 'StructuredOutput', input: {} }
        : { type: 'text', text: '' },
    },
    {
      type: 'content_block_delta',
      index: 0,
      delta: isToolCall
        ? { type: 'input_json_delta', partial_json: '{"durable":[1' }
        : { type: 'text_delta', text: 'Well,' },
    },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 10 } },
    { type: 'message_stop' },
  ];
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
};

async function projectFailingWith(respond) {
  const requests = [];
  const server = createServer((request, response) => {
    if (request.method === 'POST') requests.push(request.url);
    respond(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { project: projectWithClient(`http://127.0.0.1:${server.address().port}`), requests };
}

test.each([
  ['was cut off', stopWith('max_tokens')],
  ['cut off', stopWith('max_tokens', true)],
  ['refused to answer', stopWith('refusal')],
  ['not in the form asked for', stopWith('end_turn')],
  ['is overloaded', (response) => refuse(response, 529)],
  ['refused the key', (response) => refuse(response, 401)],
])('one run of `claude -p` is one request: %s', async (cause, respond) => {
  const { project, requests } = await projectFailingWith(respond);
  await forge(project, 'turn', OBLIQUE);
  expect([requests.length, modelCheck(project).detail]).toEqual([1, expect.stringContaining(cause)]);
});

test('`claude -p` does not fall back from a retired model to others', async () => {
  const { project, requests } = await projectFailingWith((response) => refuse(response, 404));
  await forge(project, 'turn', OBLIQUE);
  // The client asks again without streaming, in case the address only lacks that.
  expect([requests.length, modelCheck(project).detail]).toEqual([2, expect.stringContaining('haiku is retired')]);
});

test('Retry-After reaches Forge through `claude -p`', async () => {
  const { project, requests } = await projectFailingWith((response) =>
    refuse(response, 429, { 'retry-after': '3600' }),
  );
  await forge(project, 'turn', OBLIQUE);
  // Without Retry-After, `forge refine` would send the turn again at once.
  const { stderr } = await forge(project, 'refine', '--yes');
  expect([requests.length, stderr]).toEqual([1, expect.stringContaining('is limiting requests')]);
});
