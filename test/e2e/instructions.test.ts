// Each file states a rule of its own, which is a fact too. Whatever the client loads, each rule must arrive exactly once.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { textOf } from '../support/drive.mjs';
import { addWorktree, git, put } from '../support/files.mjs';
import { scratchProject } from '../support/scratch.mjs';
import { talk } from './client.mjs';
import { talkToCodex, trust } from './codex.mjs';

const rule = (name) => `Never rename the ${name} table.`;

/** `files` maps a rule's name to its folder, its path, and its text with RULE for the rule. Returns a check. */
function stateRules(project, files) {
  for (const [name, [folder, path, text = 'RULE']] of Object.entries(files)) {
    put(folder, path, text.replace('RULE', rule(name)));
    project.forge('remember', rule(name));
  }
  const names = Object.keys(files);
  return (request) => {
    const counts = names.map((name) => [name, request.split(rule(name)).length - 1]);
    expect(counts.filter(([, count]) => count !== 1)).toEqual([]);
  };
}

function delegate(type) {
  const input = { description: 'Look', prompt: `List the folders, ${type}.`, subagent_type: type };
  return { text: 'Delegate it.', replies: [{ tool: 'Agent', input: { ...input, run_in_background: false } }] };
}

test('Claude Code gets each rule once: at the root, in a subfolder, in worktrees, in subagents and after /compact', async () => {
  const project = scratchProject();
  const { dir, home, scratch } = project;
  const memory = join(home, '.claude', 'projects', dir.replace(/[^A-Za-z0-9]/g, '-'), 'memory');
  put(dir, '.gitignore', 'CLAUDE.local.md\n');
  const expectEachOnce = stateRules(project, {
    orders: [dir, 'CLAUDE.md', '\ufeffRULE\r\n\r\nSee @docs/1.md and @../outside.md, not `@code.md`.\r\n'],
    carts: [dir, '.claude/CLAUDE.md'],
    coupons: [dir, 'CLAUDE.local.md'],
    vendors: [scratch, 'CLAUDE.md'],
    tenants: [home, '.claude/CLAUDE.md'],
    refunds: [dir, 'docs/1.md', 'RULE\n\n@2.md'],
    ledgers: [dir, 'docs/2.md', '<!-- RULE -->\n\n@3.md'],
    parcels: [dir, 'docs/3.md', 'RULE\n\n@4.md'],
    tickets: [dir, 'docs/4.md', 'RULE\n\n@5.md'],
    badges: [dir, 'docs/5.md'],
    quotas: [scratch, 'outside.md'],
    routes: [dir, 'code.md'],
    stores: [dir, '.claude/rules/data/always.md'],
    shifts: [dir, '.claude/rules/some.md', '---\npaths:\n  - "src/**"\n---\nRULE'],
    venues: [dir, 'AGENTS.md'],
    brands: [dir, 'web/CLAUDE.md'],
    alerts: [memory, 'MEMORY.md', `- RULE\n${'- Filler.\n'.repeat(200)}- ${rule('audits')}`],
    audits: [memory, 'topic.md'],
  });
  const worktree = addWorktree(project);
  git(project, 'worktree', 'add', '-q', '-b', 'inner', '.claude/worktrees/inner');
  for (const cwd of [join(dir, 'web'), worktree, join(dir, '.claude/worktrees/inner')])
    expectEachOnce((await talk(project, ['Hello.'], { cwd })).sent[0]);

  const types = ['general-purpose', 'Explore'];
  const { sent, requests } = await talk(project, [...types.map(delegate), '/compact', 'Carry on.']);
  expectEachOnce(sent[0]);
  expectEachOnce(sent.at(-1));
  const texts = requests.map(({ body }) => textOf(body)).filter((text) => !text.includes('Delegate it.'));
  for (const type of types) expectEachOnce(texts.find((text) => text.includes(`List the folders, ${type}.`)));
});

test('without a CLAUDE.md, Claude Code loads AGENTS.md, and a contradiction reaches the user once', async () => {
  const project = scratchProject();
  const expectEachOnce = stateRules(project, {
    orders: [project.dir, 'AGENTS.md', 'RULE\nNever use pnpm.'],
    carts: [project.dir, '.claude/rules/kept.md'],
    coupons: [project.dir, '.claude/rules/excluded.md'],
  });
  put(project.home, '.claude/settings.json', JSON.stringify({ claudeMdExcludes: ['**/rules/excluded.md'] }));
  const prompts = ["We'll use pnpm.", 'Go on.', '/compact', 'Carry on.'];
  const { sent, events } = await talk(project, prompts, { args: ['--include-hook-events'] });
  expectEachOnce(sent.at(-1));
  const responses = events.filter(({ subtype }) => subtype === 'hook_response');
  expect(responses.filter(({ stdout }) => stdout.includes('goes against AGENTS.md:2'))).toHaveLength(1);
});

test('Codex gets each rule once', async () => {
  const project = scratchProject({ init: false });
  const { dir, home } = project;
  project.forge('init', '--yes', '--agent', 'codex');
  const expectEachOnce = stateRules(project, {
    orders: [dir, 'AGENTS.md', `RULE\n\n@more.md\n\n${'Filler.\n\n'.repeat(4000)}${rule('badges')}`],
    badges: [dir, 'more.md'],
    carts: [dir, 'CLAUDE.md'],
    tenants: [home, '.codex/AGENTS.override.md'],
    vendors: [home, '.codex/AGENTS.md'],
  });
  await trust(project);
  const { sent } = await talkToCodex(project, ['Hello.', '/compact', 'Carry on.']);
  expectEachOnce(sent[0]);
  expectEachOnce(sent.at(-1));
});
