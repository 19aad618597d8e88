import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { addWorktree, commitAll, git, put, snapshot } from '../../support/files.mjs';
import { scratchProject } from '../../support/scratch.mjs';

const SETTINGS = '.claude/settings.json';
const bare = () => scratchProject({ init: false });
const read = (project, name = SETTINGS) => readFileSync(join(project.dir, name), 'utf8');
const withoutMemory = (project) => snapshot(project.dir, (name) => !name.startsWith('.git/forge'));

describe('forge init', () => {
  test('names each file that it touched, and what to try next', () => {
    const output = bare().forge('init');
    for (const words of ['.git/forge ', '~/.forge', SETTINGS, 'settings.local.json', 'info/exclude', '/compact']) {
      expect(output).toContain(words);
    }
  });

  test('installs one command for each event, with no npx and no path of this machine', () => {
    const project = scratchProject();
    const events = Object.keys(JSON.parse(read(project)).hooks).sort();
    expect(events.join(' ')).toBe('PostCompact PreCompact SessionEnd SessionStart Stop SubagentStart UserPromptSubmit');
    for (const event of events) expect(project.hooks(event, 'any source')).toHaveLength(1);
    expect(read(project)).not.toMatch(/npx|forge-host/);
  });

  test('keeps the memory private and out of git, under the name given', () => {
    const project = bare();
    project.forge('init', 'Billing');
    project.forge('turn', 'Never edit files under generated/.');
    expect(statSync(join(project.dir, '.git', 'forge')).mode & 0o777).toBe(0o700);
    expect(git(project, 'status', '--porcelain', '-uall')).toBe(
      `?? ${SETTINGS}\n?? .claude/skills/forge/SKILL.md\n?? .mcp.json\n`,
    );
    expect(project.forge('brief')).toContain('Billing');
  });

  test('changes no byte the second time', () => {
    const project = scratchProject();
    const before = snapshot(project.scratch);
    expect(project.forge('init')).toContain('already present');
    expect(snapshot(project.scratch)).toEqual(before);
  });

  test('--dry-run writes nothing', () => {
    const project = bare();
    const before = snapshot(project.scratch);
    expect(project.forge('init', '--dry-run')).toMatch(/would create +\.claude\/settings\.json/);
    expect(snapshot(project.scratch)).toEqual(before);
  });

  test('--local writes nothing that git would track', () => {
    const project = bare();
    put(project.dir, SETTINGS, '{}');
    commitAll(project);
    project.forge('init', '--local');
    expect(git(project, 'status', '--porcelain')).toBe('');
    expect(project.hooks('Stop')).toHaveLength(1);
  });

  test('--local refuses if git tracks the local settings', () => {
    const project = bare();
    put(project.dir, '.claude/settings.local.json', '{}');
    commitAll(project);
    expect(project.run(['init', '--local'])).toMatchObject({ status: 1, stderr: expect.stringContaining('git rm') });
    expect(git(project, 'status', '--porcelain', '--ignored')).toBe('');
  });

  test('--guard adds its hook, for commands and edits only', () => {
    const project = scratchProject();
    expect(project.hooks('PreToolUse', 'Bash')).toEqual([]);
    project.forge('init', '--guard');
    expect(['Bash', 'Write', 'Read'].map((tool) => project.hooks('PreToolUse', tool).length)).toEqual([1, 1, 0]);
  });

  test('refuses the home folder', () => {
    const project = bare();
    const result = project.run(['init'], { cwd: project.home });
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('home folder') });
    expect(readdirSync(project.home)).toEqual([]);
  });

  test('does not take a repository of dotfiles for the project', () => {
    const project = bare();
    const cwd = join(project.home, 'notes');
    mkdirSync(cwd);
    git(project, 'init', '-q', project.home);
    expect(project.run(['init'], { cwd }).status).toBe(0);
    expect(readdirSync(cwd).sort()).toEqual(['.claude', '.forge', '.mcp.json']);
    expect(existsSync(join(project.home, '.claude'))).toBe(false);
  });

  test("puts the memory in git's common directory from a subfolder of a worktree", () => {
    const project = bare();
    put(project.dir, 'src/a.ts', '');
    const worktree = addWorktree(project);
    expect(project.run(['init'], { cwd: join(worktree, 'src') }).status).toBe(0);
    expect(existsSync(join(project.dir, '.git', 'forge', 'forge.db'))).toBe(true);
    expect(existsSync(join(worktree, '.forge'))).toBe(false);
    expect(existsSync(join(worktree, SETTINGS))).toBe(true);
  });

  test('works where git is not installed and there is no repository', () => {
    const project = bare();
    rmSync(join(project.dir, '.git'), { recursive: true });
    project.env.PATH = project.scratch;
    project.forge('init');
    expect(project.run(['doctor']).status).toBe(0);
  });
});

describe('the settings file', () => {
  test.each([
    ['UTF-16, as PowerShell saves it', 'utf16le', '\uFEFF'],
    ['UTF-8 with a BOM', 'utf8', '\uFEFF'],
  ])('in %s is merged, checked and restored in that encoding', (_name, encoding, bom) => {
    const project = bare();
    const original = Buffer.from(`${bom}{\r\n  "env": {"NAME": "Zoë"}\r\n}\r\n`, encoding);
    const file = put(project.dir, SETTINGS, original);
    project.forge('init');
    const merged = JSON.parse(readFileSync(file, encoding).slice(bom.length));
    expect(merged).toMatchObject({ env: { NAME: 'Zoë' }, hooks: { Stop: [{}] } });
    expect(project.run(['doctor']).status).toBe(0);
    project.forge('uninstall');
    expect(readFileSync(file)).toEqual(original);
  });

  test('keeps its BOM, line ends, mode and symlink', () => {
    const project = bare();
    const target = put(project.scratch, 'dotfiles/settings.json', '\uFEFF{\r\n\t"env": {"NAME": "Zoë"}\r\n}\r\n');
    chmodSync(target, 0o640);
    mkdirSync(join(project.dir, '.claude'));
    symlinkSync(target, join(project.dir, SETTINGS));
    project.forge('init');
    expect(lstatSync(join(project.dir, SETTINGS)).isSymbolicLink()).toBe(true);
    expect(statSync(target).mode & 0o777).toBe(0o640);
    expect(read(project)).toMatch(/^\uFEFF\{\r\n\t"env": \{"NAME": "Zoë"\},\r\n\t"hooks"/);
    expect(read(project)).not.toMatch(/[^\r]\n/);
  });

  test.each([
    ['{\n  "a": 1,\n}', 'line 2: a trailing comma'],
    ['{\n\n  "permissions": { "allow": "x" }\n}', 'line 3: permissions.allow'],
    [Buffer.from('\uFEFF{}', 'utf16le').swap16(), 'line 1: it is not UTF-8'],
    [
      Buffer.from('{\n"env": {"NAME": "Zoë"}}', 'latin1'),
      'line 2: it is not valid UTF-8. Forge left it untouched. Save it as UTF-8',
    ],
    [Buffer.from('\uFEFF{} ', 'utf16le').subarray(0, -1), 'line 1: it is not valid UTF-16LE'],
  ])('is left alone, with everything else, if it is broken (%#)', (content, cause) => {
    const project = bare();
    put(project.dir, SETTINGS, content);
    const before = snapshot(project.scratch);
    expect(project.run(['init'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`${SETTINGS}, ${cause}`),
    });
    expect(snapshot(project.scratch)).toEqual(before);
  });
});

describe('forge uninstall', () => {
  test.each([
    ['no settings', undefined, []],
    ['no settings, after --local', undefined, ['--local']],
    ['an empty file', '', []],
    ['empty containers', '{ "hooks": { "Stop": [ ] } }', ['--guard']],
    ['a BOM and other hooks', '\uFEFF{\r\n "hooks": {"//": "é", "Stop": [null, {"hooks": []}]}\r\n}', []],
  ])('restores a project with %s to the byte', (_name, content, flags) => {
    const project = bare();
    if (content !== undefined) put(project.dir, SETTINGS, content);
    const before = withoutMemory(project);
    project.forge('init', ...flags);
    expect(withoutMemory(project)).not.toEqual(before);
    project.forge('uninstall');
    expect(withoutMemory(project)).toEqual(before);
  });

  test('keeps the memory, the launcher, and settings added since', () => {
    const project = scratchProject();
    project.forge('turn', 'Never edit files under generated/.');
    put(project.dir, SETTINGS, JSON.stringify({ ...JSON.parse(read(project)), model: 'opus' }));
    project.forge('uninstall');
    expect(read(project)).toBe('{"model":"opus"}');
    expect(project.facts()).toHaveLength(1);
    expect(existsSync(join(project.home, '.forge', 'launcher.cjs'))).toBe(true);
  });

  test('says so where Forge was never installed', () => {
    expect(bare().forge('uninstall')).toBe('Forge is not installed here.\n');
  });
});
