import { existsSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { expectSound } from '../../support/faults.mjs';
import { commitAll, git, put, rewrite } from '../../support/files.mjs';
import { scratchProject, startedSession } from '../../support/scratch.mjs';
import { pull, push, sessionStart, shared, team } from '../../support/team.mjs';
import { imported, textsOf } from '../../support/transcripts.mjs';

const RULE = 'Never edit files under generated/.';
const POSTGRES = "We'll use Postgres for the database.";
const tensionsOf = (project) => JSON.parse(project.forge('tensions', '--json'));

describe('forge share', () => {
  test('starts from decisions and hard rules, and lets no turn out', async () => {
    const [project] = team('first-dev');
    const session = await startedSession(project);
    await session.say(`My landlord called again. ok so, ${RULE}`);
    for (const text of [POSTGRES, "We'll use Stripe for payments.", 'Remind me to renew the domain.'])
      await session.say(text);
    project.forge('approve', 'postgres');

    const asked = project.run(['share']);
    expect([asked.status, asked.stderr]).toEqual([1, expect.stringMatching(/Postgres[\s\S]*generated[\s\S]*--yes/)]);
    expect(project.forge('share', '--dry-run')).toContain('would create');
    expect(existsSync(join(project.dir, 'project-memory'))).toBe(false);

    const [decision, rule, ...others] = JSON.parse(project.forge('share', '--yes', '--json'));
    expect(others.map(({ path }) => path)).toEqual([expect.stringContaining('stripe')]);
    expect(decision.path).toBe(`project-memory/facts/well-use-postgres-for-the-database-${decision.id}.md`);
    const date = new Date().toISOString().slice(0, 10);
    expect(readFileSync(join(project.dir, rule.path), 'utf8')).toBe(
      `---\nid: ${rule.id}\nkind: constraint\nauthor: first-dev\ndate: ${date}\nstrength: hard\ncategory: technical\n---\n\n${RULE}\n`,
    );
    expect(git(project, 'status', '--porcelain', '-uall').trim().split('\n')).toHaveLength(3);
    expect(project.forge('share', '--yes')).toContain('Nothing new to share');
    expect(project.facts()).toHaveLength(4);
    expect((await sessionStart(project)).context).not.toContain('first-dev');
  });

  test('follows an edit, a change of mind and a forget', () => {
    const [project] = team('first-dev');
    const [decision, rule] = [shared(project, POSTGRES), shared(project, RULE)];
    project.forge('edit', rule.id, 'Never edit files under dist/.');
    const renamed = (path) => path.replace('generated', 'dist');
    expect(project.forge('share', '--yes')).toContain(`updated  ${renamed(rule.path)}\nRead the files`);
    rule.file = renamed(rule.file);
    expect(readFileSync(rule.file, 'utf8')).not.toContain('generated');
    const successor = shared(project, 'Actually, switch to MySQL for the database instead.');
    project.forge('forget', rule.id);
    project.forge('share', rule.id);
    expect([decision, rule, successor].map(({ file }) => existsSync(file))).toEqual([false, false, true]);
  });

  test('refuses an unknown id before it writes anything, and a link out of the project', () => {
    const project = scratchProject();
    const { id } = JSON.parse(project.forge('remember', RULE, '--json'));
    expect(project.run(['share', id, 'zzzzz']).stderr).toContain('no fact has the id "zzzzz"');
    symlinkSync(project.home, join(project.dir, 'project-memory'));
    expect(project.run(['share', id]).stderr).toContain('behind a link');
    expect(readdirSync(project.home)).toEqual(['.forge']);
  });
});

describe('a teammate', () => {
  test("takes in new, edited, renamed and removed files, as the author's", async () => {
    const [first, second] = team('first-dev', 'second-dev');
    const { id, file, path } = shared(first, 'No Redis in this project.', '--reason', 'nobody can run it');
    const next = async () => {
      push(first);
      pull(second);
      return sessionStart(second);
    };

    const start = await next();
    expect(start.notice).toContain('Shared facts: 1 new.');
    expect(start.context).toContain(
      `## Shared by the team, in project-memory/facts/\n- Ruled out: No Redis in this project. (reason: nobody can run it, from first-dev) [${id}]`,
    );
    expect(second.forge('why', id)).toMatch(new RegExp(`by first-dev.*\\n +Shared in +${path}`));
    expect((await sessionStart(second)).notice).not.toContain('Shared facts');
    expect(second.run(['undo']).stderr).toContain('nothing to undo');

    rewrite(file, 'No Redis', 'No Redis or Memcached');
    expect(await next()).toMatchObject({
      notice: expect.stringMatching(/1 edited/),
      context: expect.stringMatching(/No Redis or Memcached/),
    });
    expect(textsOf(first)).toEqual(['No Redis or Memcached in this project.']);

    renameSync(file, join(first.dir, 'project-memory/facts/caching.md'));
    await next();
    expect(second.facts('--all')).toMatchObject([{ id, status: 'active', sharedIn: expect.stringMatching(/caching/) }]);

    rmSync(join(first.dir, 'project-memory'), { recursive: true });
    await next();
    expect(second.facts('--all')).toMatchObject([{ id, status: 'resolved' }]);
    expect(first.facts()).toMatchObject([{ id }]);
    expectSound(second);
  });

  test('is reminded in the name of the author, and never replaces their fact by speaking', async () => {
    const [first, second] = team('first-dev', 'second-dev');
    shared(first, 'No Redis in this project.');
    shared(first, POSTGRES);
    push(first);
    pull(second);
    const session = await startedSession(second);
    expect(await session.say('Add Redis to cache the invoices')).toContain('first-dev ruled this out');
    await session.say('Actually, switch to MySQL for the database instead.');
    expect(textsOf(second)).toContain(POSTGRES);
    expect(tensionsOf(second).at(-1).facts).toMatchObject([
      { text: POSTGRES },
      { text: expect.stringMatching(/MySQL/) },
    ]);
  });

  test('sharing at the same time merges cleanly, and a conflict is a tension for everyone', async () => {
    const [first, second, third] = team('first-dev', 'second-dev', 'third-dev');
    for (const project of [first, second]) shared(project, RULE);
    shared(first, POSTGRES);
    const mysql = shared(second, "We'll use MySQL for the database.");
    push(first);
    push(second);
    for (const project of [first, second, third]) {
      pull(project);
      expect((await sessionStart(project)).context).toContain('## Tensions');
      expect(project.facts()).toHaveLength(4);
      expect(project.forge('brief').match(/generated.*/g)).toEqual([expect.stringContaining('also from')]);
      expect(tensionsOf(project)).toMatchObject([{ severity: 'significant' }]);
    }
    rewrite(mysql.file, "We'll use MySQL for the database.", "We'll use Stripe for payments.");
    push(second);
    pull(first);
    expect(tensionsOf(first)).toEqual([]);
  });

  test('what they forget or purge stays out, though its file changes', () => {
    const [first, second] = team('first-dev', 'second-dev');
    const facts = [shared(first, RULE), shared(first, 'No Zanzibar widgets in this project.')];
    push(first);
    pull(second);
    second.forge('forget', facts[0].id);
    second.forge('forget', facts[1].id, '--purge', '--yes');
    for (const { file } of facts) rewrite(file, 'author:', 'reason: we agreed\nauthor:');
    push(first);
    pull(second);
    expect(second.facts()).toEqual([]);
    expect(second.forge('export')).not.toContain('Zanzibar');
  });
});

test('a file with no id keeps its fact through a rename, and a copy of a file is a fact of its own', () => {
  const project = scratchProject();
  const folder = join(project.dir, 'project-memory/facts');
  put(folder, 'tabs.md', '---\nkind: rule\n---\nNever use tabs.');
  project.forge('forget', project.facts()[0].id);
  const { id, file } = shared(project, RULE);
  put(folder, 'a-copy.md', readFileSync(file, 'utf8').replace(RULE, 'Always lint first.'));
  renameSync(file, join(folder, 'z.md'));
  renameSync(join(folder, 'tabs.md'), join(folder, 'indents.md'));
  expect(project.facts()).toMatchObject([{ id, text: RULE }, { text: 'Always lint first.' }]);
});

test("an edit of a file's sentence brings its own reason, and a purge holds back only the same words", () => {
  const project = scratchProject();
  const { id, file } = shared(project, 'No Redis in this project, because nobody can run it.');
  rewrite(file, /No Redis.*/, 'No Memcached in this project, because of its licence.');
  expect(project.facts()).toMatchObject([{ id, reason: expect.stringContaining('licence') }]);

  const [purged] = JSON.parse(project.forge('turn', 'Never commit secrets.', '--json')).facts;
  project.forge('forget', purged.id, '--purge');
  put(
    project.dir,
    'project-memory/facts/keys.md',
    '---\nkind: rule\n---\nNever commit secrets or keys; use the vault.',
  );
  expect(textsOf(project).at(-1)).toContain('vault');
});

describe('switching branches', () => {
  test('straight after a share follows the file', () => {
    const [project] = team('first-dev');
    const { id } = shared(project, 'The timeout must be 30 seconds.');
    commitAll(project);
    git(project, 'checkout', '-q', '-b', 'slower');
    project.forge('edit', id, 'The timeout must be 60 seconds.');
    project.forge('share', id);
    commitAll(project);
    git(project, 'checkout', '-q', 'main');
    expect(textsOf(project)).toEqual(['The timeout must be 30 seconds.']);
  });

  test("keeps the main line's facts on an older branch, until that branch gets their removal", async () => {
    const [first, second] = team('first-dev', 'second-dev');
    git(second, 'branch', 'older');
    const { file } = shared(first, RULE);
    push(first);
    pull(second);
    await sessionStart(second);
    git(second, 'checkout', '-q', 'older');
    expect((await sessionStart(second)).context).toContain(RULE);

    rmSync(file);
    push(first);
    git(second, 'fetch', '-q', 'origin', 'main:main');
    git(second, 'merge', '-q', 'main');
    expect((await sessionStart(second)).context).toContain('Nothing is remembered yet.');
  });

  test("sets a side branch's facts aside, and brings them back with their history", async () => {
    const [first, second] = team('first-dev', 'second-dev');
    git(first, 'checkout', '-q', '-b', 'proposal');
    const { id } = shared(first, POSTGRES);
    commitAll(first);
    git(first, 'push', '-q', 'origin', 'proposal');
    git(second, 'fetch', '-q');
    git(second, 'checkout', '-q', 'proposal');
    second.forge('approve', id);
    for (const project of [first, second]) git(project, 'checkout', '-q', 'main');
    expect([textsOf(first), textsOf(second)]).toEqual([[POSTGRES], []]);
    git(second, 'checkout', '-q', 'proposal');
    expect(second.facts('--all')).toMatchObject([{ id, status: 'active', commitment: 'decided' }]);
  });

  test('does not undo an edit that is not shared yet', () => {
    const [project] = team('first-dev');
    const { id } = shared(project, RULE);
    commitAll(project);
    git(project, 'branch', 'older');
    project.forge('edit', id, 'Never edit files under dist/.');
    project.forge('share', id);
    commitAll(project);
    project.forge('edit', id, 'Never edit files under build/.');
    for (const branch of ['older', 'main']) {
      git(project, 'checkout', '-q', branch);
      expect(textsOf(project)).toEqual(['Never edit files under build/.']);
    }
  });
});

test('an export restored in a fresh clone takes its shared facts back, once', () => {
  const [first, fresh] = team('first-dev', 'first-dev');
  shared(first, RULE);
  push(first);
  pull(fresh);
  expect(fresh.facts()).toMatchObject([{ source: { author: 'first-dev' } }]);
  for (const _ of [1, 2]) imported(fresh, put(first.scratch, 'export.jsonl', first.forge('export')));
  expect(fresh.facts('--all')).toEqual(first.facts('--all'));
});

test('a broken file is skipped and named, and its fact stays as it was', async () => {
  const project = scratchProject();
  const good = `---\nkind: rule\nauthor: first-dev\n---\n${RULE}\n`;
  const file = put(project.dir, 'project-memory/facts/generated.md', good);
  put(project.dir, 'project-memory/facts/README.md', 'What the team has agreed on.');
  await sessionStart(project);
  writeFileSync(file, good.replace(RULE, `<<<<<<< HEAD\n${RULE}\n=======\nEdit anything.\n>>>>>>> theirs`));
  symlinkSync(put(project.home, 'private.md', good.replace(RULE, 'Private.')), join(file, '../link.md'));

  for (const _ of [1, 2]) {
    const { notice, context } = await sessionStart(project);
    expect(notice).toContain('skipped project-memory/facts/generated.md: line 5 is a conflict marker.');
    expect(notice).toContain('skipped project-memory/facts/link.md: it is not a regular file.');
    expect(context).toContain(RULE);
    expect(context).not.toMatch(/Edit anything|Private/);
  }
  expect(project.run(['doctor']).stdout).toMatch(/FAULT +shared facts .*generated.md.*link.md/);
  expect(project.run(['list']).stderr).toContain('generated.md');
  expect(project.run(['share', project.facts()[0].id]).stderr).toContain('Mend or delete that file');
  writeFileSync(file, good);
  expect((await sessionStart(project)).notice).not.toContain('generated.md');
});

test.each([
  ['its own', 'Drizzle'],
  ["the teammate's", 'Prisma'],
  ['both', undefined],
])('a tension that is resolved by keeping %s is resolved for the teammate too', (_, kept) => {
  const [first, second] = team('first-dev', 'second-dev');
  const ids = {
    Drizzle: shared(first, "We'll use Drizzle as the ORM.").id,
    Prisma: shared(second, "We'll use Prisma as the ORM.").id,
  };
  for (const project of [second, first]) push(project);
  pull(second);
  expect(tensionsOf(second)).toHaveLength(1);
  first.forge('tensions', 'resolve', tensionsOf(first)[0].id, ...(kept ? ['--keep', ids[kept]] : []));
  expect(first.forge('share', '--yes')).toContain('updated');
  push(first);
  pull(second);
  expect(tensionsOf(second)).toEqual([]);
  expect(second.facts().map(({ id }) => id)).toEqual(kept ? [ids[kept]] : [ids.Prisma, ids.Drizzle]);
  for (const project of [first, second]) expect(project.forge('share', '--yes')).toContain('Nothing new');
});
