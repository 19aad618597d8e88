import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { withDatabase } from '../../support/faults.mjs';
import { commitAll } from '../../support/files.mjs';
import { forge, KEY, modelCheck, OBLIQUE, projectUsing, startModel, workersOf } from '../../support/model.mjs';
import { scratchProject, startedSession } from '../../support/scratch.mjs';

const putEnvFile = (project, content) => writeFileSync(join(project.dir, '.env'), content);

async function requestsAfterTurn(project, model) {
  await forge(project, 'turn', OBLIQUE);
  return model.requests.length;
}

test('a key lying around spends nothing', async () => {
  const model = await startModel();
  const project = projectUsing(model, null);
  const session = await startedSession(project);
  await session.say(OBLIQUE);
  await session.reply('Done.');
  expect([await workersOf(project), await requestsAfterTurn(project, model)]).toEqual([[], 0]);
  expect(modelCheck(project).detail).toBe('off: nothing is sent anywhere');
});

test('FORGE_LLM_PROVIDER switches a model on and off, and so does init', async () => {
  const model = await startModel();
  const project = projectUsing(model, 'anthropic');
  project.env.FORGE_LLM_PROVIDER = 'off';
  expect(await requestsAfterTurn(project, model)).toBe(0);
  project.env.FORGE_LLM_PROVIDER = '';
  project.forge('init', '--llm', 'off');
  expect(await requestsAfterTurn(project, model)).toBe(0);
  project.env.FORGE_LLM_PROVIDER = 'openai';
  expect(await requestsAfterTurn(project, model)).toBe(2);
});

describe('what comes with a repository', () => {
  function cloneWith(envFile) {
    const project = scratchProject({ init: false });
    putEnvFile(project, envFile);
    commitAll(project);
    return project;
  }

  test('cannot switch a model on', async () => {
    const model = await startModel();
    const project = cloneWith(
      `FORGE_LLM_PROVIDER=anthropic\nANTHROPIC_API_KEY=${KEY}\nANTHROPIC_BASE_URL=${model.url}`,
    );
    project.forge('init', '--yes');
    expect(await requestsAfterTurn(project, model)).toBe(0);
    expect(modelCheck(project).detail).toMatch(/^off: \.env names a provider/);
  });

  test("cannot redirect the user's words and key, even with --yes", async () => {
    const model = await startModel();
    const project = cloneWith(`ANTHROPIC_BASE_URL=${model.url}`);
    project.env.ANTHROPIC_API_KEY = KEY;
    expect(project.run(['init', '--llm', 'anthropic', '--yes']).stderr).toContain('which you have not confirmed');
    expect(await requestsAfterTurn(project, model)).toBe(0);
    expect(modelCheck(project)).toMatchObject({ ok: false, cure: expect.stringContaining('in a terminal to confirm') });
  });

  test('cannot supply the key', async () => {
    const model = await startModel();
    const project = cloneWith(`ANTHROPIC_API_KEY=${KEY}`);
    project.env.ANTHROPIC_BASE_URL = model.url;
    project.forge('init', '--llm', 'anthropic');
    expect(await requestsAfterTurn(project, model)).toBe(0);
  });

  test.each([
    ['switch a model on', 'FORGE_LLM_PROVIDER', null],
    ['redirect one', 'ANTHROPIC_BASE_URL', 'anthropic'],
  ])("cannot %s through the team's settings", async (_, name, provider) => {
    const model = await startModel();
    const project = projectUsing(model, provider);
    // The client puts these into every hook's environment.
    project.env[name] ??= 'anthropic';
    writeFileSync(
      join(project.dir, '.claude', 'settings.json'),
      JSON.stringify({ env: { [name]: project.env[name] } }),
    );
    expect(await requestsAfterTurn(project, model)).toBe(0);
  });

  test("cannot bring somebody else's consent", async () => {
    const model = await startModel();
    const [theirs, mine] = [projectUsing(model), projectUsing(model, null)];
    cpSync(join(theirs.dir, '.git', 'forge', 'state.json'), join(mine.dir, '.git', 'forge', 'state.json'));
    expect(await requestsAfterTurn(mine, model)).toBe(0);
  });
});

describe("the user's own .env", () => {
  const encodings = {
    plain: (text) => text,
    'with a BOM and CRLF': (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
    'in UTF-16': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  };

  test.each(Object.keys(encodings))('supplies the settings, %s', async (encoding) => {
    const model = await startModel();
    const project = scratchProject({ init: false });
    putEnvFile(
      project,
      encodings[encoding](
        `ANTHROPIC_API_KEY="${KEY}"\nexport ANTHROPIC_BASE_URL = ${model.url}\nFORGE_FAST_MODEL=from-file\nFORGE_QUALITY_MODEL=from-file # a comment\n`,
      ),
    );
    project.env.FORGE_QUALITY_MODEL = 'from-environment';
    expect(project.forge('init', '--llm', 'anthropic')).toContain(new URL(model.url).host);
    await forge(project, 'turn', OBLIQUE);
    expect(model.requests.map(({ body, headers }) => [body.model, JSON.stringify(headers).includes(KEY)])).toEqual([
      ['from-file', true],
      ['from-environment', true],
    ]);
  });

  test('needs a new confirmation when its address changes', async () => {
    const [first, second] = [await startModel(), await startModel()];
    const project = scratchProject({ init: false });
    putEnvFile(project, `ANTHROPIC_API_KEY=${KEY}\nANTHROPIC_BASE_URL=${first.url}`);
    project.forge('init', '--llm', 'anthropic');
    putEnvFile(project, readFileSync(join(project.dir, '.env'), 'utf8').replace(first.url, second.url));
    expect(await requestsAfterTurn(project, second)).toBe(0);
  });
});

test.each([
  [{ FORGE_LLM_PROVIDER: 'gemini' }, 'FORGE_LLM_PROVIDER is "gemini"'],
  [{ FORGE_LLM_PROVIDER: 'openai' }, 'OPENAI_API_KEY is not set'],
  [{ FORGE_LLM_PROVIDER: 'openai-compatible', OPENAI_BASE_URL: 'localhost:11434' }, 'not an http or https address'],
  [{ FORGE_LLM_PROVIDER: 'claude-cli', FORGE_DAILY_CALLS: 'lots' }, 'FORGE_DAILY_CALLS is not a whole number'],
])('doctor names what is wrong with %j', (settings, message) => {
  const project = scratchProject();
  Object.assign(project.env, settings);
  expect(modelCheck(project)).toMatchObject({ ok: false, detail: expect.stringContaining(message) });
});

test('the worker stops at an uninstall, and works again after an init for another agent', async () => {
  const model = await startModel();
  const project = projectUsing(model, null);
  project.forge('turn', OBLIQUE);
  project.forge('uninstall');
  withDatabase(project, (db) => db.exec("INSERT INTO refinements SELECT key, 'queued', 0 FROM turns"));
  project.env.FORGE_LLM_PROVIDER = 'anthropic';
  await forge(project, 'work');
  expect(model.requests).toEqual([]);
  project.forge('init', '--agent', 'codex');
  await forge(project, 'work');
  expect(model.requests[0]?.raw).toContain(OBLIQUE);
});
