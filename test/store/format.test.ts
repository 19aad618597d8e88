// test/fixtures/format-N holds a store that format N wrote, with its export and its facts. None may ever be rewritten.
import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FORMAT_VERSION } from '../../src/store/schema';
import { databaseFile, expectSound, withDatabase } from '../support/faults.mjs';
import { CHECKOUT, readLines } from '../support/host.mjs';
import { scratchProject, startedSession } from '../support/scratch.mjs';

const FIXTURES = join(CHECKOUT, 'test', 'fixtures');
const versionOf = (project) => withDatabase(project, (db) => db.pragma('user_version', { simple: true }));

describe.each(readdirSync(FIXTURES).filter((name) => name.startsWith('format-')))('%s', (name) => {
  const fixture = (file) => join(FIXTURES, name, file);
  const facts = JSON.parse(readFileSync(fixture('facts.json'), 'utf8'));
  function withOldStore(options) {
    const project = scratchProject(options);
    copyFileSync(fixture('forge.db'), databaseFile(project));
    expect(`format-${versionOf(project)}`).toBe(name);
    return project;
  }

  test('opens whole', () => {
    const project = withOldStore();
    const records = project
      .forge('export')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(records.slice(1)).toEqual(readLines(fixture('export.jsonl')).slice(1));
    expect(project.facts('--all')).toEqual(facts);
    expect(versionOf(project)).toBe(FORMAT_VERSION);
    expect(project.forge('search', 'MongoDB')).toContain('不要使用');
    expect(project.forge('tensions')).toContain('blocking');
    expect(project.forge('compactions')).toMatch(/kept +\w{5} {2}We'll use Postgres/);
    expectSound(project);
  });

  test('is opened by a hook, which goes on capturing', async () => {
    const session = await startedSession(withOldStore());
    await session.say("We'll use Stripe for payments.");
    expect(await session.compact()).toMatch(/generated[\s\S]*Redis[\s\S]*Postgres[\s\S]*Stripe/);
  });

  test('is searched from another project, and left as it is', () => {
    const old = withOldStore();
    expect(scratchProject({ home: old.home }).forge('search', 'Redis', '--all-projects')).toContain(
      'nobody can run it',
    );
    expect(readFileSync(databaseFile(old)).equals(readFileSync(fixture('forge.db')))).toBe(true);
  });

  test('has an export that is restored whole', () => {
    const project = scratchProject();
    project.forge('import', fixture('export.jsonl'));
    expect(project.facts('--all')).toEqual(facts);
  });
});
