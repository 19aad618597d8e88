import { spawn } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expectSound, rules, withDatabase } from '../../support/faults.mjs';
import { put } from '../../support/files.mjs';
import { FORGE } from '../../support/host.mjs';
import { applyPlan, checkoutFiles, newSkill, planText, withLessons } from '../../support/lessons.mjs';
import { exported, scratchProject } from '../../support/scratch.mjs';
import { imported, pastSession, replied, summarised } from '../../support/transcripts.mjs';
import { killer } from './killer.mjs';

const start = (project, ...args) =>
  spawn(process.execPath, [FORGE, ...args], { cwd: project.dir, env: project.env, stdio: 'ignore' });
/** Also clears the files that the next kill is timed by. */
const countOf = (project, table) =>
  withDatabase(project, (db) => db.prepare(`SELECT count(*) FROM ${table}`).pluck().get());

test.each(['transcripts', 'an export'])(
  'an import of %s that is killed again and again ends as one that never was',
  async (sort) => {
    const [whole, project] = [scratchProject(), scratchProject()];
    const files = ['a', 'b', 'c'].map((name) =>
      pastSession(whole, [
        ...rules(250, name).flatMap((rule) => [rule, replied(`Noted: ${rule}`)]),
        summarised('Rules.'),
      ]),
    );
    imported(whole, ...files);
    const sources = sort === 'an export' ? [put(whole.scratch, 'export.jsonl', whole.forge('export'))] : files;

    const { kill } = killer(project, 5, 400);
    const progress = new Set();
    for (let round = 0; round < 12 && !(await kill(start(project, 'import', ...sources))); round++)
      progress.add(countOf(project, 'turns'));
    imported(project, ...sources);

    expect([...progress].some((turns) => turns > 0)).toBe(true);
    for (const record of ['session', 'turn', 'event'])
      expect(exported(project, record)).toEqual(exported(whole, record));
    expectSound(project);
  },
);

test('a share that is killed leaves only whole files, and the next one finishes it', async () => {
  const project = scratchProject();
  imported(project, pastSession(project, rules(150)));
  const folder = join(project.dir, 'project-memory', 'facts');
  const { kill } = killer(project, 6, 30);
  const progress = new Set();
  for (let round = 0; round < 12 && !(await kill(start(project, 'share', '--yes'), folder)); round++) {
    const { stdout, stderr } = project.run(['list', '--json']);
    expect([JSON.parse(stdout).length, stderr]).toEqual([150, '']);
    progress.add(readdirSync(folder).length);
  }
  project.forge('share', '--yes');

  expect([...progress].some((files) => files < 150)).toBe(true);
  expect(
    readdirSync(folder)
      .map((name) => `project-memory/facts/${name}`)
      .sort(),
  ).toEqual(
    project
      .facts()
      .map(({ sharedIn }) => sharedIn)
      .sort(),
  );
  expect(project.facts().filter(({ source }) => source.author)).toEqual([]);
  expectSound(project);
});

test('a distill, or its undo, that is killed is whole or not there once the next one has looked', async () => {
  const { project, paths } = withLessons('timers', 'mocks');
  applyPlan(project, { new_skills: [newSkill('narrow', paths)] });
  const names = Array.from({ length: 60 }, (_, at) => `skill-${at}`);
  const pruning = { source_skill: 'narrow', into_umbrella: 'skill-0', references_filename: 'narrow.md' };
  const plan = put(
    project.scratch,
    'plan.md',
    planText({ new_skills: names.map((name) => newSkill(name, paths)), prunings: [pruning] }),
  );
  const skills = join(project.dir, '.claude', 'skills');
  const before = checkoutFiles(project);
  const isBefore = () => JSON.stringify(checkoutFiles(project)) === JSON.stringify(before);
  const halves = { pass: 0, undo: 0 };

  for (let round = 0; round < 8; round++) {
    const isPass = isBefore();
    const child = isPass ? start(project, 'distill', '--apply', plan) : start(project, 'distill', '--undo');
    const closed = new Promise((done) => child.on('close', done));
    const count = readdirSync(skills).length;
    while (child.exitCode === null && Math.abs(readdirSync(skills).length - count) <= round)
      await new Promise(setImmediate);
    child.kill('SIGKILL');
    await closed;

    if (project.run(['distill', '--check']).stderr.includes('stopped half-way')) halves[isPass ? 'pass' : 'undo']++;
    if (!isBefore()) expect(readdirSync(skills).sort()).toEqual(names.toSorted());
    else if (round % 2 === 0) project.forge('distill', '--apply', plan);
  }
  expect(halves.pass).toBeGreaterThan(0);
  expect(halves.undo).toBeGreaterThan(0);
  if (!isBefore()) project.forge('distill', '--undo');
  expect(checkoutFiles(project)).toEqual(before);
  expectSound(project);
});
