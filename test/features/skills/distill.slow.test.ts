import { appendFileSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { put, rewrite } from '../../support/files.mjs';
import {
  addLesson,
  applyPlan,
  checkoutFiles,
  daysAgo,
  distill,
  newSkill,
  readSkill,
  withLessons,
} from '../../support/lessons.mjs';
import { scratchProject } from '../../support/scratch.mjs';
import { sessionStart } from '../../support/team.mjs';
import { imported, pastSession, replied } from '../../support/transcripts.mjs';

/** All but the one that init installs. */
const skillsOf = (project) => readdirSync(join(project.dir, '.claude/skills')).filter((name) => name !== 'forge');
const referencesOf = ({ file }) =>
  readdirSync(join(file, '../references'))
    .map((name) => readFileSync(join(file, '../references', name), 'utf8'))
    .join('\n');

test('makes a broad skill of each theme, and says what it left', () => {
  const { project, paths } = withLessons('timers', 'mocks', 'ports', 'down', 'index', 'fonts');
  addLesson(project, 'real', 6);
  const output = project.forge('distill');
  expect(output).toContain('Left as they are: 1 lesson is under 7 days old; 1 cluster is too small');
  expect(skillsOf(project)).toEqual(['migrations-lessons', 'testing-lessons']);
  const skill = readSkill(project, 'testing-lessons');
  expect(skill).toMatchObject({
    name: 'testing-lessons',
    description: expect.stringMatching(/Use when a task involves testing, .*vitest/),
    metadata: { origin: 'memory-forge', source_lessons: paths.slice(0, 3).sort(), decay_after_days: 90, pinned: false },
    isAsWritten: true,
  });
  expect(skill.body).toContain(
    '- Mock the database in tests.\n- Bind test servers to port 0.\n- Use fake timers in tests.',
  );

  const before = checkoutFiles(project);
  expect(project.forge('distill')).toMatch(
    /^Nothing to do: 1 lesson is under 7 days old; 1 cluster is too small.*5 lessons are in a skill/,
  );
  expect(checkoutFiles(project)).toEqual(before);
});

test("goes by a lesson's own date, and by --min-age", () => {
  const project = scratchProject();
  expect(project.forge('distill')).toContain('Nothing to do: there are no lessons yet');
  addLesson(project, 'timers', 7);
  utimesSync(join(project.dir, addLesson(project, 'mocks', 6)), 0, 0);
  expect(distill(project)).toMatchObject({ applied: false, young: [expect.stringContaining('mocks')] });
  expect(distill(project, '--min-age', '6').applied).toBe(true);
  expect(project.run(['distill', '--min-age', 'soon']).status).toBe(2);
});

test("adds a later lesson to the skill's references, and folds a narrow skill into it", () => {
  const { project, paths } = withLessons('timers', 'mocks', 'ports');
  const narrow = newSkill('timers', [paths[0], paths[2]], {
    initial_references: [{ filename: 'clock.md', summary: 'Tick it.' }],
  });
  applyPlan(project, { new_skills: [newSkill('testing', paths), narrow] });
  const later = 'project-memory/lesson-learned/2025-01-01/session-0900-seed.md';
  put(project.dir, later, '---\ntags: testing, fixtures\n---\n## Takeaways\n- Seed random data.');

  expect(distill(project).actions).toEqual([
    expect.stringMatching(/^add 1 lesson to testing/),
    'fold timers into testing',
  ]);
  const skill = readSkill(project, 'testing');
  expect(skillsOf(project)).toEqual(['testing']);
  expect([skill.metadata.source_lessons, skill.isAsWritten]).toEqual([[...paths, later], true]);
  expect(skill.description).toBe('Use for testing. Also covers fixtures. Also covers timers.');
  expect(skill.body.match(/\]\(references\//g)).toHaveLength(2);
  for (const text of ['Seed random data.', 'Advice on timers.', 'Tick it.'])
    expect(referencesOf(skill)).toContain(text);
  expect(project.run(['distill', '--check']).status).toBe(0);
});

test("the memory's lessons and repeated corrections are written out when a skill uses them, without their turns", async () => {
  const project = scratchProject();
  const repeated = 'Never run migrations against the shared staging database.';
  pastSession(project, [
    'Look at the ledger.',
    replied('The migrations are in db/migrate.'),
    'No, the migrations live in ops/schema, not in db/migrate.',
    replied('Noted (correction): The migrations live in ops/schema, not in db/migrate.'),
    `My landlord called. ${repeated}`,
    repeated,
    'Never commit the lockfile by hand.',
    replied('The logo is blue.'),
    'No, the logo is green, not blue.',
    replied('Noted (correction): The logo is green, not blue.'),
  ]);
  imported(project);
  expect((await sessionStart(project)).notice).toContain('3 lessons are ready');
  const { files, alone } = distill(project);
  expect(alone).toEqual([expect.stringContaining('logo')]);
  const skill = readSkill(project, 'migrations-lessons');
  expect(files.map(({ path }) => path)).toEqual([
    ...skill.metadata.source_lessons,
    '.claude/skills/migrations-lessons/SKILL.md',
  ]);
  expect(skill.metadata.source_lessons[1]).toBe(
    'project-memory/lesson-learned/2025-03-01/session-1004-never-run-migrations-against-the-shared.md',
  );
  const lesson = readFileSync(join(project.dir, skill.metadata.source_lessons[1]), 'utf8');
  expect(lesson).toMatch(
    /^---\ntype: lesson\nmode: session\ncapture_mode: notable\ndate: 2025-03-01\ntime_started: "10:04"\n/,
  );
  expect(lesson).toContain(`## Takeaways\n\n- ${repeated}`);
  expect(JSON.stringify(checkoutFiles(project))).not.toMatch(/landlord|lockfile|logo/);
  expect(distill(project)).toMatchObject({ applied: false, held: 2, outdated: [] });
  project.forge('forget', project.facts().find(({ text }) => text === repeated).id);
  expect(project.forge('distill')).toContain(`Outdated: migrations-lessons says "${repeated}"`);
});

describe('protection', () => {
  test('an edited skill keeps its body to the byte, and still gains references', () => {
    const { project } = withLessons('timers', 'mocks');
    distill(project);
    const { file } = readSkill(project, 'testing-lessons');
    appendFileSync(file, '\nOur own advice.  \n\n');
    writeFileSync(
      file,
      `\ufeff${readFileSync(file, 'utf8').replace('metadata:', '# ours\nmodel: opus\nmetadata:').replaceAll('\n', '\r\n')}`,
    );
    const { body } = readSkill(project, 'testing-lessons');
    const added = addLesson(project, 'ports');
    distill(project);
    const skill = readSkill(project, 'testing-lessons');
    expect(skill).toMatchObject({ body, model: 'opus', isAsWritten: false });
    expect(skill.metadata.source_lessons).toContain(added);
    expect(readFileSync(file, 'utf8')).toMatch(/^\ufeff---\r\n[\s\S]*# ours\r\n/);
    expect(referencesOf(skill)).toContain('port 0');
  });

  test("somebody else's skill is left alone, even if it has the name that Forge wanted", () => {
    const { project } = withLessons('timers', 'mocks');
    const text = '---\nname: testing-lessons\ndescription: Testing\n---\nOurs.\n';
    const file = put(project.dir, '.claude/skills/testing-lessons/SKILL.md', text);
    distill(project);
    expect([skillsOf(project), readdirSync(join(file, '..'))]).toEqual([
      ['testing-lessons', 'testing-lessons-2'],
      ['SKILL.md'],
    ]);
    expect(readFileSync(file, 'utf8')).toBe(text);
  });

  test('a skill with a typo in its front matter keeps its lessons', () => {
    const { project, paths } = withLessons('timers', 'mocks');
    applyPlan(project, { new_skills: [newSkill('one', paths)] });
    rewrite(readSkill(project, 'one').file, /forged_at: .*/, 'forged_at: last week');
    expect(distill(project)).toMatchObject({ applied: false });
    expect(skillsOf(project)).toEqual(['one']);
  });

  test('a pinned skill is not folded, and a stale one is reported and stays', () => {
    const { project, paths } = withLessons('timers', 'mocks');
    applyPlan(project, { new_skills: [newSkill('one', paths), newSkill('two', paths), newSkill('three', paths)] });
    for (const name of ['one', 'two']) rewrite(readSkill(project, name).file, 'pinned: false', 'pinned: true');
    distill(project);
    expect(skillsOf(project)).toEqual(['one', 'two']);
    for (const name of ['one', 'two'])
      rewrite(readSkill(project, name).file, /forged_at: .*/, `forged_at: ${daysAgo(91)}`);
    rewrite(readSkill(project, 'one').file, 'pinned: true', 'pinned: false');
    appendFileSync(readSkill(project, 'one').file, 'Edited.');
    expect(distill(project)).toMatchObject({ applied: false, decayed: [{ name: 'one', days: 91 }] });
    expect(project.forge('distill')).toContain('Stale: one has had no new evidence for 91 days');
    expect(skillsOf(project)).toEqual(['one', 'two']);
  });
});

describe('a lesson that contradicts a skill', () => {
  const [OLD, NEW] = ['Mock the database in tests.', 'Never mock the database in integration tests.'];
  function disputed() {
    const { project } = withLessons('timers', 'mocks');
    distill(project);
    return { project, lesson: addLesson(project, 'real', 10), skill: () => readSkill(project, 'testing-lessons') };
  }
  const expectSettled = (project) => expect(distill(project)).toMatchObject({ applied: false, conflicts: [], held: 3 });

  test('is reported with the choices, and goes nowhere until one is made', () => {
    const { project, lesson } = disputed();
    expect(distill(project)).toMatchObject({
      applied: false,
      conflicts: [{ lesson, skill: 'testing-lessons', statement: OLD, takeaway: NEW }],
    });
    expect(project.forge('distill')).toMatch(/supersede .*\n +narrow .*\n +branch/);
    expect(project.run(['distill', '--resolve', 'ignore']).status).toBe(2);
    expect(project.run(['distill', '--resolve', 'other=narrow']).stderr).toContain('no conflict is about "other"');
  });

  test('supersedes its line', () => {
    const { project, skill } = disputed();
    distill(project, '--resolve', 'supersede');
    expect(skill().body).toContain(`- ${NEW}\n- Use fake timers`);
    expect(skill().body).not.toContain(OLD);
    expect([skill().isAsWritten, referencesOf(skill())]).toEqual([
      true,
      expect.stringContaining(`## No longer holds\n\n- ${OLD}`),
    ]);
    expectSettled(project);
  });

  test('supersedes every sentence that it goes against, and only those', () => {
    const { project, paths } = withLessons('timers', 'mocks');
    const skill_body = `- [ ] Always mock the database\n- Mock the database\n  in tests. Keep each file small.`;
    applyPlan(project, { new_skills: [newSkill('testing', paths, { skill_body })] });
    addLesson(project, 'real');
    distill(project, '--resolve', 'supersede');
    expect(readSkill(project, 'testing').body).toMatch(
      new RegExp(`^\\s+- \\[ \\] ${NEW}\\n- +Keep each file small.\\n\\n## References`),
    );
    expectSettled(project);
  });

  test("is reported, and not held back, if the skill is somebody else's", () => {
    const { project } = withLessons('timers', 'real');
    put(project.dir, '.claude/skills/ours/SKILL.md', `---\nname: ours\n---\n- ${OLD}`);
    expect(project.run(['distill', '--resolve', 'ours=supersede']).stderr).toContain('leaves it alone');
    expect(distill(project)).toMatchObject({ applied: true, conflicts: [{ skill: 'ours', resolvable: false }] });
  });

  test('narrows it', () => {
    const { project, skill, lesson } = disputed();
    distill(project, '--resolve', 'branch', '--resolve', `${lesson}=narrow`);
    expect(skill().body).toContain(`- ${OLD} Exception, for work like "Cover the ledger queries": ${NEW}\n`);
    expectSettled(project);
  });

  test('branches a skill that is not folded back', () => {
    const { project, skill } = disputed();
    const { body } = skill();
    distill(project, '--resolve', 'testing-lessons=branch');
    const branch = readSkill(project, 'testing-lessons-integration');
    expect(branch.description).toBe(
      'Use instead of the testing-lessons skill for work like "Cover the ledger queries"',
    );
    expect([branch.body, skill().body]).toEqual([expect.stringContaining(`- ${NEW}`), body]);
    expectSettled(project);
  });

  test('leaves an edited body to its author, and says so', () => {
    const { project, skill } = disputed();
    appendFileSync(skill().file, 'Ours.');
    const { body } = skill();
    expect(distill(project, '--resolve', 'supersede').warnings).toEqual([
      expect.stringContaining(`change this line yourself: "${OLD}"`),
    ]);
    expect([skill().body, referencesOf(skill())]).toEqual([body, expect.stringContaining(NEW)]);
    expectSettled(project);
  });

  test('or, with no skill yet, replaces the older lesson in the new one', () => {
    const { project } = withLessons('mocks');
    addLesson(project, 'real', 10);
    expect(distill(project).warnings).toEqual([expect.stringContaining(`"${NEW}" replaces "${OLD}"`)]);
    expect(readSkill(project, 'testing-lessons').body).toContain(
      `## What to do\n\n- ${NEW}\n\n## No longer holds\n\n- ${OLD}`,
    );
  });
});

test('--check exits 1 while a pass is due, writes nothing, and needs no memory', () => {
  const { project } = withLessons('timers', 'fonts');
  const check = () => project.run(['distill', '--check']);
  expect(check()).toMatchObject({ status: 0, stdout: expect.stringContaining('2 clusters are too small') });
  addLesson(project, 'mocks');
  rmSync(join(project.dir, '.git', 'forge'), { recursive: true });
  const before = readdirSync(project.dir, { recursive: true });
  expect(check()).toMatchObject({ status: 1, stdout: expect.stringContaining('A pass is due') });
  expect(readdirSync(project.dir, { recursive: true })).toEqual(before);
  project.forge('init');
  distill(project);
  expect(check().status).toBe(0);
});

test('the user gets one line when three new lessons are ready, and the model none', async () => {
  const { project } = withLessons('timers', 'fonts');
  addLesson(project, 'mocks', 2);
  expect((await sessionStart(project)).notice).toBe('');
  addLesson(project, 'down');
  expect(await sessionStart(project)).toEqual({
    notice: '3 lessons are ready to become skills: run `forge distill`.',
    context: expect.not.stringMatching(/lesson|distill/),
  });
  expect((await sessionStart(project)).notice).toBe('');
  distill(project);
  addLesson(project, 'index');
  expect((await sessionStart(project)).notice).toBe('');
});

test('a lesson that cannot be read is named and skipped, and an index is no lesson', () => {
  const { project } = withLessons('timers', 'mocks');
  put(project.dir, 'project-memory/lesson-learned/_INDEX.md', '# Index');
  put(project.dir, 'project-memory/lesson-learned/2025-01-01/broken.md', '---\ntags: [a\n---\n');
  const output = project.forge('distill');
  expect(output.match(/Skipped .*/g)).toEqual([
    'Skipped project-memory/lesson-learned/2025-01-01/broken.md: line 3 is not valid YAML; write name: "value", with the quotation marks.',
  ]);
  expect(skillsOf(project)).toEqual(['testing-lessons']);
});
