import {
  appendFileSync,
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { put, snapshot } from '../../support/files.mjs';
import {
  applyPlan,
  checkoutFiles,
  distill,
  newSkill,
  planText,
  readSkill,
  withLessons,
} from '../../support/lessons.mjs';

function link(project, path, to) {
  mkdirSync(dirname(join(project.dir, path)), { recursive: true });
  symlinkSync(to, join(project.dir, path));
}

test.each([
  ['skills/, linked whole', ['skills'], { '.claude/skills': '../skills' }, 'skills/lessons', true],
  ['skills/, one group linked', ['skills/team'], { '.claude/skills': '../skills/team' }, 'skills/team', true],
  [
    'skills/, linked one by one',
    ['skills/team/old'],
    { '.claude/skills/old': '../../skills/team/old' },
    'skills/lessons',
    true,
  ],
  ['.claude/skills', ['skills', '.claude/skills/ours', '.codex/skills'], {}, '.claude/skills', true],
  ['.codex/skills', ['skills', '.codex/skills', '.agents/skills'], {}, '.codex/skills', false],
  ['.agents/skills', ['.agents/skills'], {}, '.agents/skills', false],
  ['.agents/skills, linked', ['.agents/skills'], { '.claude/skills': '../.agents/skills' }, '.agents/skills', true],
  ['none', [], {}, '.claude/skills', true],
])('the target %s', (_, folders, links, target, isSeenByClaude) => {
  const { project, paths } = withLessons('timers', 'mocks');
  rmSync(join(project.dir, '.claude/skills'), { recursive: true });
  for (const folder of folders) mkdirSync(join(project.dir, folder), { recursive: true });
  for (const [path, to] of Object.entries(links)) link(project, path, to);
  // Init adds its own skill to the project's layout, which must not change the target.
  project.forge('init');
  expect(existsSync(join(project.dir, '.claude/skills/forge/SKILL.md'))).toBe(true);
  const before = checkoutFiles(project);

  distill(project);
  expect(lstatSync(join(project.dir, target, 'testing-lessons')).isDirectory()).toBe(true);
  expect(readSkill(project, 'testing-lessons', target).isAsWritten).toBe(true);
  expect(existsSync(join(project.dir, '.claude/skills/testing-lessons/SKILL.md'))).toBe(isSeenByClaude);
  expect(distill(project)).toMatchObject({ applied: false, held: 2 });

  const pruning = {
    source_skill: 'testing-lessons',
    into_umbrella: 'quality',
    references_filename: '2025-01-tests.md',
  };
  expect(applyPlan(project, { new_skills: [newSkill('quality', paths)], prunings: [pruning] }).status).toBe(0);
  expect(Object.keys(checkoutFiles(project)).filter((name) => name.includes('testing-lessons'))).toEqual([]);
  for (const _ of [1, 2]) project.forge('distill', '--undo');
  expect(checkoutFiles(project)).toEqual(before);
});

test('--dry-run prints the plan that --apply takes, and applying it twice changes nothing', () => {
  const { project } = withLessons('timers', 'mocks', 'down', 'index');
  const before = checkoutFiles(project);
  const plan = project.forge('distill', '--dry-run');
  expect(plan).toContain('## Structured summary\n\n```yaml\nnew_skills:');
  expect(checkoutFiles(project)).toEqual(before);

  const file = put(project.scratch, 'plan.md', Buffer.from(`\ufeff${plan.replaceAll('\n', '\r\n')}`, 'utf16le'));
  expect(distill(project, '--apply', file).files).toHaveLength(2);
  const after = checkoutFiles(project);
  expect(project.forge('distill', '--apply', file)).toContain(
    'Nothing to do: the files are as the plan has them already',
  );
  expect(checkoutFiles(project)).toEqual(after);
  project.forge('distill', '--undo');
  expect(checkoutFiles(project)).toEqual(before);
  expect(project.run(['distill', '--undo'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no pass to undo'),
  });
});

test('a plan with every sort of entry applies once, and its undo brings back every file and mode', () => {
  const { project, paths } = withLessons('timers', 'mocks', 'ports');
  const notes = (summary) => ({ initial_references: [{ filename: 'notes.md', summary, source_lessons: [paths[0]] }] });
  const body = '# Narrow\n\n```sh\nnpm test\n```\n\nSee [notes](references/notes.md).';
  applyPlan(project, {
    new_skills: [newSkill('narrow', paths.slice(0, 2), { ...notes('Narrow notes.'), skill_body: body })],
  });
  const script = put(project.dir, '.claude/skills/narrow/scripts/check.sh', Buffer.from([0xff, 0, 10]));
  chmodSync(script, 0o750);
  const before = checkoutFiles(project);
  const plan = {
    new_skills: [newSkill('broad', paths.slice(0, 2), notes('Broad notes.'))],
    consolidations: [
      {
        target_skill: 'broad',
        references_filename: '2025-01-ports.md',
        source_lessons: [paths[2]],
        summary: 'Port 0.',
      },
    ],
    prunings: [{ source_skill: 'narrow', into_umbrella: 'broad', references_filename: '2025-01-narrow.md' }],
  };

  expect(applyPlan(project, plan).status).toBe(0);
  const after = checkoutFiles(project);
  expect(after['.claude/skills/broad/references/2025-01-narrow.md']).toContain(
    '```sh\nnpm test\n```\n\nSee [notes](narrow-notes.md).',
  );
  expect(after['.claude/skills/broad/references/narrow-notes.md']).toContain('Narrow notes.');
  expect(after['.claude/skills/broad/references/scripts/check.sh']).toBe('\xff\0\n');
  expect(readSkill(project, 'broad')).toMatchObject({ metadata: { source_lessons: paths }, isAsWritten: true });
  expect(applyPlan(project, plan).stdout).toContain('Nothing to do');
  expect(checkoutFiles(project)).toEqual(after);

  project.forge('distill', '--undo');
  expect(checkoutFiles(project)).toEqual(before);
  expect(lstatSync(script).mode & 0o777).toBe(0o750);
});

test('a plan that makes a skill and folds it applies once', () => {
  const { project, paths } = withLessons('timers', 'mocks');
  const pruning = { source_skill: 'two', into_umbrella: 'one', references_filename: 'two.md', rationale: null };
  const plan = { new_skills: [newSkill('one', paths), newSkill('two', paths)], prunings: [pruning] };
  expect(applyPlan(project, plan).stdout).toContain('Fold two into one');
  expect(applyPlan(project, plan).stdout).toContain('Nothing to do');
});

test('a skill that a plan writes again keeps its old advice as a reference', () => {
  const { project, paths } = withLessons('timers', 'mocks');
  for (const skill_body of ['Old advice.', 'New advice.'])
    applyPlan(project, { new_skills: [newSkill('one', paths, { skill_body })] });
  const { body, file } = readSkill(project, 'one');
  expect(body).toMatch(/^\s+New advice\./);
  expect(readFileSync(join(file, '..', /\((references.*)\)/.exec(body)[1]), 'utf8')).toBe('Old advice.\n');
});

test('an undo refuses to take away what a person has written since', () => {
  const { project } = withLessons('timers', 'mocks');
  distill(project);
  appendFileSync(readSkill(project, 'testing-lessons').file, 'Ours.');
  expect(project.run(['distill', '--undo']).stderr).toContain(
    'SKILL.md has changed since the pass, so nothing was undone',
  );
  expect(readSkill(project, 'testing-lessons').body).toContain('Ours.');
});

test('a write that fails half-way takes back the ones before it', () => {
  const { project, paths } = withLessons('timers', 'mocks');
  put(project.dir, '.claude/skills/second', 'A file where the folder should go.');
  const before = checkoutFiles(project);
  const { status, stderr } = applyPlan(project, { new_skills: [newSkill('first', paths), newSkill('second', paths)] });
  expect([status, stderr]).toEqual([1, expect.stringContaining('second')]);
  expect(checkoutFiles(project)).toEqual(before);
});

test('one bad entry refuses the whole plan, and says why', () => {
  const { project, paths } = withLessons('timers', 'mocks');
  applyPlan(project, {
    new_skills: ['edited', 'pinned', 'plain', 'linked'].map((name) => newSkill(name, paths.slice(0, 2))),
  });
  appendFileSync(readSkill(project, 'edited').file, 'Ours.');
  const { file } = readSkill(project, 'pinned');
  writeFileSync(file, readFileSync(file, 'utf8').replace('pinned: false', 'pinned: true'));
  put(project.dir, '.claude/skills/foreign/SKILL.md', 'No front matter at all.');
  link(project, '.claude/skills/linked/references', project.home);
  const other = 'project-memory/lesson-learned/2025-01-01/other.md';
  put(project.dir, other, '---\n---\nAnother lesson.');
  const reference = (target_skill, references_filename = 'a.md') => ({
    consolidations: [{ target_skill, references_filename, source_lessons: [other], summary: 'More.' }],
  });
  const pruning = (source_skill, into_umbrella = 'plain') => ({
    prunings: [{ source_skill, into_umbrella, references_filename: 'a.md' }],
  });
  const skill = (...args) => ({ new_skills: [newSkill(...args)] });
  const before = snapshot(project.scratch, (name) => !/\.(?:git\/)?forge/.test(name));

  for (const [plan, cause] of [
    ...['../up', '/etc/x', 'a/b', 'a\\b', '..', 'C:', 'Upper'].map((name) => [
      skill(name, paths),
      'name must be kebab-case',
    ]),
    ...['../SKILL.md', '/tmp/a.md', 'a\\b.md', '.md', 'run.sh'].map((name) => [
      reference('plain', name),
      'plain name of a .md file',
    ]),
    [pruning('../../project-memory'), 'source_skill must be kebab-case'],
    [skill('lone', [paths[0], `./${paths[0]}`]), 'two or more lessons'],
    [skill('made-up', [paths[0], '../../etc/passwd']), 'is no lesson'],
    [skill('long', paths, { description: 'x'.repeat(501) }), 'at most 500 characters'],
    [skill('empty', paths, { skill_body: undefined }), 'new_skills[1].skill_body is missing'],
    [skill('edited', [paths[0], other]), 'a person has edited the skill edited'],
    [skill('foreign', paths), 'Forge did not write the skill foreign'],
    [reference('foreign'), 'Forge did not write the skill foreign'],
    [reference('missing'), 'there is no skill missing'],
    [reference('linked'), 'behind a link'],
    [{ revisions: [{ target_skill: 'plain', old_text: 'Unsaid.', new_text: 'Other.' }] }, 'does not say'],
    [pruning('pinned'), 'is pinned'],
    [pruning('edited'), 'a person has edited'],
    [pruning('foreign'), 'did not write'],
    [pruning('plain'), 'into itself'],
  ]) {
    const { status, stderr } = applyPlan(project, {
      ...plan,
      new_skills: [newSkill('good', paths), ...(plan.new_skills ?? [])],
    });
    expect([status, stderr]).toEqual([1, expect.stringContaining(cause)]);
  }
  for (const [input, cause] of [
    ['Just words.', 'no fenced YAML block'],
    [planText({ skills: [] }), 'none of the lists'],
    ['new_skills: [', 'YAML is not valid'],
  ])
    expect(project.run(['distill', '--apply', '-'], { input }).stderr).toContain(cause);
  expect(snapshot(project.scratch, (name) => !/\.(?:git\/)?forge/.test(name))).toEqual(before);
});

describe('global skills are never written to', () => {
  test("through the project's link to them", () => {
    const { project } = withLessons('timers', 'mocks');
    const global = dirname(put(project.home, '.claude/skills/keep', ''));
    rmSync(join(project.dir, '.claude/skills'), { recursive: true });
    link(project, '.claude/skills', global);
    project.forge('init');
    expect(project.run(['distill']).stderr).toContain('holds your global skills');
    expect(readdirSync(global)).toEqual(['keep']);
  });

  test('through their link to the project', () => {
    const { project } = withLessons('timers', 'mocks');
    const own = dirname(put(project.dir, '.claude/skills/keep', ''));
    mkdirSync(join(project.home, '.claude'));
    symlinkSync(own, join(project.home, '.claude/skills'));
    expect(project.run(['distill']).stderr).toContain('holds your global skills');
    expect(readdirSync(own)).toEqual(['forge', 'keep']);
  });
});

test("a lesson's words cannot become a command that runs when the skill loads, or carry a secret there", () => {
  const { project } = withLessons('timers');
  const takeaway = 'Check !`touch owned` with password=hunter2hunter2 \x1b[31mfirst.';
  put(
    project.dir,
    'project-memory/lesson-learned/2025-01-01/a.md',
    `---\ntags: testing\nmission: "x: !\`id\`"\n---\n## Takeaways\n- ${takeaway}`,
  );
  distill(project);
  const text = readFileSync(readSkill(project, 'testing-lessons').file, 'utf8');
  expect(text).toContain('touch owned');
  for (const unsafe of ['!`', 'hunter2', '\x1b']) expect(text).not.toContain(unsafe);
});
