// The manual is true of the built program: its commands run, its names exist and its links lead somewhere.
import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import manifest from '../package.json';
import { put } from './support/files.mjs';
import { HandoffProject } from './support/handoff.mjs';
import { CHECKOUT, FORGE, Session } from './support/host.mjs';
import { addLesson, daysAgo, newSkill, planText } from './support/lessons.mjs';
import { findExample, findTokens, listAnchors, listCodeSpans, listShellLines, PAGES } from './support/manual.mjs';
import { overStdio } from './support/mcp.mjs';
import { runInThread } from './support/run-in-thread.mjs';
import { scratchProject, startedSession } from './support/scratch.mjs';

const REFERENCE = 'docs/reference.md';
const HAS_TMUX = process.env.PATH.split(':').some((folder) => existsSync(join(folder, 'tmux')));

/** Lines that cannot run here, each with the file that runs its like. */
const RUN_ELSEWHERE: [RegExp, string][] = [
  [/^(npm install|npx --no -- forge init)/, 'test/e2e/package.test.ts'],
  [/^claude plugin /, 'test/e2e/marketplace.test.ts'],
  [/^forge ui\b/, 'test/e2e/page.test.ts'],
  [/^forge mcp --transport /, 'test/e2e/mcp-transports.test.ts'],
  [/^(npm test|npm run|\.ci\/run)/, '.ci/run'],
];
if (!HAS_TMUX) RUN_ELSEWHERE.push([/^forge (handoff|send|agents stop) /, 'test/e2e/handoff.test.ts']);

/** In a terminal these ask a question, which `--yes` answers here. */
const ASKING = /^forge (share$|sync \S)/;

/** Options of Claude Code's that the manual mentions. */
const FOREIGN_OPTIONS = ['--bare', '--safe-mode', '--setting-sources'];

const listRunnableLines = (page: string) =>
  listShellLines(page).filter((line) => !RUN_ELSEWHERE.some(([pattern]) => pattern.test(line)));

/** A project with all that the examples mention, and the real value of each placeholder in them. */
function prepareProject() {
  const project = new HandoffProject();
  const forge = (...args: string[]) =>
    JSON.parse(runInThread([...args, '--json'], { cwd: project.dir, env: project.env }).stdout);
  symlinkSync(FORGE, join(project.bin, 'forge'));
  project.git('branch', '-M', 'main');
  project.git('config', 'user.name', 'Dev');
  const remote = join(project.scratch, 'memory.git');
  project.git('init', '--bare', remote);

  // The fake agent stands in for Codex. No example sends a request to a model, and the key is a dummy.
  project.defineFakeAgent('hooks');
  project.defineTargets({ codex: JSON.parse(readFileSync(join(project.home, '.forge/agents.json'), 'utf8')).fake });
  project.env.ANTHROPIC_API_KEY = 'dummy';

  for (const text of ['Check the rate limit of the Stripe client', 'The staging host is bluefalcon77'])
    forge('turn', text);
  const decision = forge('remember', '--kind', 'decision', "We'll use Postgres for the database.").id;
  const rival = forge('remember', '--kind', 'decision', "We'll use Vite for the build.").id;
  forge('edit', rival, "We'll use MySQL for the database.");
  const task = forge('task', 'add', 'Write the CSV export').id;

  const transcript = join(CHECKOUT, 'test/fixtures/transcript-sample.jsonl');
  for (const name of ['session.jsonl', 'old/session.jsonl']) copyFileSync(transcript, put(project.dir, name, ''));
  put(project.dir, 'packages/api/index.ts', '');
  put(project.dir, 'notes.txt', 'Noted (lesson): The staging host is bluefalcon77.');
  const lessons = ['timers', 'mocks'].map((name) => addLesson(project, name));
  put(project.dir, 'plan.md', planText({ new_skills: [newSkill('testing', lessons)] }));
  put(project.dir, 'list.json', findExample(REFERENCE, '"recipe"').replace('t7m2q', task));

  const fixed = {
    k3f9x: forge('remember', '--kind', 'rule', '--path', 'packages/api', 'Money is stored in cents.').id,
    p8w3n: decision,
    t7m2q: task,
    '7hq2m9xd': forge('search', 'stripe')[0].id,
    x4n8c: forge('tensions')[0].id,
    'git@example.com:you/memory.git': remote,
  };
  // These two exist only once an earlier line of the page has made them.
  const made = { w5r2d: () => forge('worklist', 'list')[0].id, h6v3b: () => forge('agents', 'list')[0].id };
  const fillIn = (line: string) => line.replace(/\S+/g, (word) => fixed[word] ?? made[word]?.() ?? word);
  return { project, fillIn };
}

/** The shell reads every line. A command then runs in a thread, which is quicker, unless it needs a process. */
function runLine({ dir: cwd, env }, line: string) {
  const runInShell = (script: string) => spawnSync('sh', ['-c', script], { cwd, env, encoding: 'utf8' });
  if (/ > |^forge (mcp|handoff|send|agents)\b/.test(line)) return runInShell(line);
  const words = runInShell(`printf '%s\\n' ${line}`).stdout.trimEnd().split('\n');
  return runInThread(words.slice(1), { cwd, env });
}

describe('the shell blocks', () => {
  test.each(PAGES.filter((page) => listRunnableLines(page).length > 0))('of %s run in order', (page) => {
    const { project, fillIn } = prepareProject();
    for (const line of listRunnableLines(page)) {
      expect(line, 'A line that does not run Forge belongs in RUN_ELSEWHERE').toMatch(/^forge /);
      const { status, stdout, stderr } = runLine(project, fillIn(line) + (ASKING.test(line) ? ' --yes' : ''));
      expect(status, `${line}\n${stdout}${stderr}`).toBe(0);
    }
  });

  test('that cannot run here are left to files that exist', () => {
    expect(RUN_ELSEWHERE.filter(([, file]) => !existsSync(join(CHECKOUT, file)))).toEqual([]);
  });
});

describe('the examples', () => {
  test("of the README's note and brief are what the hooks do", async () => {
    const [, prompt, note] = /You: +(.*)\nClaude: (.*)/.exec(findExample('README.md', 'You:'));
    const session = await startedSession();
    await session.say(prompt);
    await session.reply(note);
    await session.say('Now build the invoice screen.');
    const brief = await session.compact();
    const [fact] = session.project.facts();
    const shown = findExample('README.md', '## Rules').replace('62jd3', fact.id);
    for (const line of shown.split('\n')) expect(brief).toContain(line);
    expect(await new Session(session.project).start()).toContain(fact.text);
  });

  test('of a shared fact and a lesson are read', () => {
    const project = scratchProject();
    put(project.dir, 'project-memory/facts/postgres-p8w3n.md', findExample(REFERENCE, 'kind: decision'));
    expect(project.facts()).toMatchObject([{ id: 'p8w3n', kind: 'decision' }]);

    const lesson = findExample(REFERENCE, 'type: lesson').replace('2030-01-04', daysAgo(30));
    put(project.dir, 'project-memory/lesson-learned/example.md', lesson);
    addLesson(project, 'mocks');
    expect(project.forge('distill', '--dry-run')).toContain('Use fake timers in tests.');
  });
});

describe('the names in the text', () => {
  const spans: string[] = PAGES.flatMap(listCodeSpans);
  const listOptions = (text: string) => text.replace(/"[^"]*"/g, '').match(/(?<![\w-])--?[a-z][a-z-]*/g) ?? [];

  /** The help of every command and subcommand, by its words, as in "forge task add". */
  function readHelp(project, words: string[] = []): Record<string, string> {
    const help: string = project.forge(...words, '--help');
    const listed = help.match(/(?<=^ {2})[a-z][a-z-]*(?=( \[| <| {2}))/gm) ?? [];
    const below = [...new Set(listed)].filter((name) => name !== 'help' && words.length < 2);
    const own = { [['forge', ...words].join(' ')]: help };
    return Object.assign(own, ...below.map((name) => readHelp(project, [...words, name])));
  }

  test('are commands and options that the help has, and the reference has every command', () => {
    const help = readHelp(scratchProject({ init: false }));
    const commands = Object.keys(help);
    const shown = [...spans, ...PAGES.flatMap(listShellLines)].filter((text) => /^\/?forge [a-z]/.test(text));
    for (const text of shown) {
      const [, name, next] = text.split(' ');
      const hasSubcommands = commands.some((command) => command.startsWith(`forge ${name} `));
      const command = hasSubcommands && /^[a-z]/.test(next ?? '') ? `forge ${name} ${next}` : `forge ${name}`;
      expect(commands, text).toContain(command);
      expect(listOptions(help[command]), text).toEqual(expect.arrayContaining(listOptions(text)));
    }

    const known = [...Object.values(help).flatMap(listOptions), ...FOREIGN_OPTIONS];
    const loose = spans.filter((text) => text.startsWith('--')).flatMap(listOptions);
    expect(loose.filter((option) => !known.includes(option))).toEqual([]);

    const names = commands.flatMap((command) => command.split(' ')[1] ?? []);
    expect(names.filter((name) => !listCodeSpans(REFERENCE).includes(name))).toEqual([]);
  });

  // A span that ends in an option without its value only names that option.
  const isWhole = (text: string) => /^forge \w+ --[\w -]+$/.test(text) && !/--(agent|llm|recall-size)$/.test(text);
  test.each([...new Set(spans.filter(isWhole))])('include `%s`, which runs', (text) => {
    const { status, stdout, stderr } = scratchProject().run(text.split(' ').slice(1));
    expect(status, stdout + stderr).toBe(0);
  });

  test("are the server's tools and resources, all of which the reference has", async () => {
    const { client } = await overStdio(scratchProject());
    const tools = (await client.listTools()).tools.map(({ name }) => name);
    const resources = (await client.listResources()).resources.map(({ uri }) => uri);
    const pickServed = (texts: string[]) => new Set(texts.filter((text) => /^forge(_|:\/\/)/.test(text)));
    expect(pickServed(listCodeSpans(REFERENCE))).toEqual(new Set([...tools, ...resources]));
    expect(pickServed(spans)).toEqual(new Set([...tools, ...resources]));
  });

  test('are scripts, source files and variables that exist', () => {
    const scripts = [...spans, ...PAGES.flatMap(listShellLines)].join('\n').match(/(?<=npm run )[\w:]+/g);
    expect(scripts.filter((script) => !(script in manifest.scripts))).toEqual([]);

    const paths = spans.filter((text) => /^(src|test|bench|bin|hooks)\/[\w./-]*$/.test(text));
    expect(paths.filter((path) => !existsSync(join(CHECKOUT, path)))).toEqual([]);

    const { stdout } = spawnSync('grep', ['-rohE', 'FORGE_[A-Z_]+', 'src'], { cwd: CHECKOUT, encoding: 'utf8' });
    const variables = spans.join('\n').match(/FORGE_[A-Z_]+/g);
    expect(variables.filter((variable) => !stdout.split('\n').includes(variable))).toEqual([]);
  });
});

test.each([...PAGES, 'CHANGELOG.md'])('the relative links of %s lead to a file and a heading', (page) => {
  const targets: string[] = [...findTokens(page, 'link'), ...findTokens(page, 'image')].map(({ href }) => href);
  const isBroken = (target: string) => {
    const [path, anchor] = target.split('#');
    const file = path ? join(dirname(page), path) : page;
    return !existsSync(join(CHECKOUT, file)) || (anchor !== undefined && !listAnchors(file).includes(anchor));
  };
  expect(targets.filter((target) => !/^https?:/.test(target) && isBroken(target))).toEqual([]);
});
