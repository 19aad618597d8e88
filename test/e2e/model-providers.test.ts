import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { snapshot } from '../support/files.mjs';
import {
  environmentFor,
  forge,
  KEY,
  modelCheck,
  OBLIQUE,
  OBLIQUE_FACT,
  projectUsing,
  refuse,
  startModel,
  workerGone,
} from '../support/model.mjs';
import { startedSession } from '../support/scratch.mjs';

const adding = () => startModel({ edit: () => ({ add: [OBLIQUE_FACT] }) });

test.each([
  [
    'anthropic',
    '/v1/messages',
    ['claude-haiku-5-5', 'claude-sonnet-5-6'],
    { output_config: { format: { type: 'json_schema' } } },
  ],
  [
    'openai',
    '/v1/chat/completions',
    ['gpt-6-luna', 'gpt-5.4-mini'],
    { response_format: { json_schema: { strict: true } } },
  ],
])('forge turn waits for %s, which classifies and then extracts', async (provider, path, models, format) => {
  const model = await adding();
  const project = projectUsing(model, provider);
  expect((await forge(project, 'turn', OBLIQUE)).stdout).toContain(OBLIQUE_FACT.text);
  expect(model.requests).toMatchObject(models.map((name) => ({ path, body: { model: name, ...format } })));
  expect(project.facts()).toMatchObject([{ kind: 'constraint', quote: OBLIQUE }]);
  expect(project.forge('why', project.facts()[0].id)).toContain(`added (${models[1]})`);
  expect(modelCheck(project)).toMatchObject({
    ok: true,
    detail: expect.stringContaining('today 2 of 200 calls and 200 of'),
  });
});

test('a compatible server needs no key, and one model serves both steps', async () => {
  const model = await adding();
  const project = projectUsing(model, 'openai-compatible');
  Object.assign(project.env, { OPENAI_API_KEY: '', FORGE_QUALITY_MODEL: 'local-8b' });
  await forge(project, 'turn', OBLIQUE);
  expect(model.requests.map(({ body, headers }) => [body.model, headers.authorization])).toEqual(
    Array(2).fill(['local-8b', undefined]),
  );
  expect(project.facts()).toHaveLength(1);
});

test('a rebuild calls no model', async () => {
  const model = await adding();
  const project = projectUsing(model);
  await forge(project, 'turn', OBLIQUE);
  const before = project.facts();
  await forge(project, 'rebuild');
  expect([project.facts(), model.requests.length]).toEqual([before, 2]);
});

describe.each(['anthropic', 'openai'])('when %s fails, local facts stay and doctor says why', (provider) => {
  const stops = provider === 'anthropic' ? ['refusal', 'max_tokens'] : ['content_filter', 'length'];
  const stall = (_, response) =>
    Boolean(response.writeHead(200, { 'content-type': 'application/json' }).flushHeaders() ?? true);
  test.each([
    ['refused the key (HTTP 401)', (_, response) => refuse(response, 401)],
    ['is limiting requests', (_, response) => refuse(response, 429)],
    ['failed (HTTP 500)', (_, response) => refuse(response, 500)],
    ['is overloaded', (_, response) => refuse(response, 529)],
    ['could not be reached', (_, response) => refuse(response, 307, { location: '/elsewhere' })],
    ['did not answer in time', () => true],
    ['did not answer in time', stall],
    ['refused to answer', () => ({ stop: stops[0] })],
    ['was cut off', () => ({ stop: stops[1], text: '{"add":[' })],
    ['not in the form asked for', () => ({ text: 'Sure! Here are the facts.' })],
    ['not in the form asked for', () => ({ text: '{"add":[{"commitment":"locked"}]}' })],
  ])('%s', async (cause, fault) => {
    const model = await startModel({ fault });
    const project = projectUsing(model, provider);
    if (cause.includes('time')) project.env.FORGE_LLM_TIMEOUT = '1';
    const { exitCode, stderr } = await forge(project, 'turn', 'Never push to main.');
    expect([exitCode, stderr]).toEqual([0, expect.stringContaining(cause)]);
    expect(model.requests).toHaveLength(1);
    expect(project.facts()).toMatchObject([{ text: 'Never push to main.' }]);
    expect(modelCheck(project)).toMatchObject({ ok: false, detail: expect.stringContaining(cause) });
    expect(
      JSON.stringify([stderr, snapshot(project.dir), snapshot(join(project.home, '.forge', 'models'))]),
    ).not.toContain(KEY);
  });
});

test('the recall benchmark scores a provider', async () => {
  const model = await adding();
  const project = projectUsing(model, null);
  const file = join(project.scratch, 'prompts.jsonl');
  // Only the model's wording has this key, so the verbatim record cannot score in its place.
  const item = { kind: 'constraint', quote: OBLIQUE, note: OBLIQUE_FACT.text, keys: ['must keep the logo'] };
  writeFileSync(file, JSON.stringify({ source: 'a', text: OBLIQUE, durable: true, items: [item] }));
  const args = ['scripts/run-ts.mjs', 'bench/recall/evaluate.ts', file, '--llm', 'anthropic'];
  const { stdout } = await execa(process.execPath, args, {
    env: { ...project.env, ...environmentFor(model) },
    extendEnv: false,
  });
  expect(stdout).toMatch(/│ kept +│ 1 .*\n│ sound +│ 1 /);
});

test("requests to a compatible server fit Ollama's default context, and every turn is sent", async () => {
  const model = await startModel();
  const project = projectUsing(model, null);
  const sentences = ['the clinics print their receipts on thin paper. ', '診療所は領収書を薄い紙に印刷しています。'];
  for (const number of [0, 1, 2, 3]) project.forge('turn', `ward ${number} ${sentences[number % 2].repeat(130)}`);
  project.env.FORGE_LLM_PROVIDER = 'openai-compatible';
  await forge(project, 'refine', '--yes');
  const sizes = model.requests.map(
    ({ body }) => Buffer.byteLength(body.messages.map(({ content }) => content).join('')) / 3 + body.max_tokens,
  );
  expect(Math.max(...sizes)).toBeLessThanOrEqual(4096);
  const read = model.requests.filter(({ input }) => input.facts).flatMap(({ input }) => input.turns);
  expect(read.map(({ user }) => user.slice(0, 6))).toEqual(['ward 0', 'ward 1', 'ward 2', 'ward 3']);
});

test("a model has room to think, but not past the day's cap", async () => {
  const model = await startModel();
  const project = projectUsing(model);
  await forge(project, 'turn', OBLIQUE);
  project.env.FORGE_DAILY_TOKENS = '3000';
  await forge(project, 'turn', `${OBLIQUE} again`);
  expect(model.requests.map(({ body }) => body.max_tokens > 2800 && body.max_tokens)).toEqual([
    16_000,
    16_000,
    false,
    false,
  ]);
});

test('with no credit, the worker asks once and keeps the turn', async () => {
  const model = await startModel({ fault: (_, response) => refuse(response, 429, {}, { code: 'insufficient_quota' }) });
  const project = projectUsing(model, 'openai');
  const session = await startedSession(project);
  await session.say(OBLIQUE);
  await session.reply('Done.');
  await workerGone(project);
  expect([model.requests.length, modelCheck(project).detail]).toEqual([
    1,
    expect.stringMatching(/no credit.*1 turn queued/),
  ]);
});
