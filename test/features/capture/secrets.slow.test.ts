import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { openDatabase } from '../../../src/facts/open/database';
import { storeEntry } from '../../../src/features/capture/store-entry';
import { exportLog } from '../../../src/features/export/export';
import { allTurns } from '../../../src/store/turns';
import {
  databaseFile,
  expectSound,
  filesHolding,
  hook,
  memoryFolder,
  prompt,
  turnTexts,
  withDatabase,
} from '../../support/faults.mjs';
import { rewrite } from '../../support/files.mjs';
import { scratchProject, startedSession } from '../../support/scratch.mjs';
import { shared } from '../../support/team.mjs';

const PASSWORD = 'Wint3r2031#k';
const TOLD = `use the account qa@acme.test with password ${PASSWORD}`;

/** Takes in transcript entries, as import and the hooks do. */
function storeAfter(...entries) {
  const db = openDatabase(':memory:', 0);
  for (const [index, entry] of entries.entries()) {
    const row = { type: 'turn', rowId: `row ${index}`, promptId: null, at: new Date(index).toISOString(), ...entry };
    storeEntry(db, row, { sessionId: 'session', branch: null, folders: [] });
  }
  return db;
}

describe('a value that was removed', () => {
  test.each([
    [TOLD, `I tried \`${PASSWORD}\`, and it worked.`, 'I tried `[redacted]`, and it worked.'],
    [TOLD, 'Opened /?q=Wint3r2031%23k', 'Opened /?q=[redacted]'],
    [TOLD, `我用了${PASSWORD}登录`, '我用了[redacted]登录'],
    ['Use <private>zk81-blue</private> for it', 'I used zk81-blue.', 'I used [redacted].'],
    ['<private>my salary at Initech is 185,000</private> ok', 'Initech pays 185,000.', '[redacted] pays [redacted].'],
    [
      '<private>we are closing the northern office</private>',
      'So we are closing the northern office.',
      'So we [redacted].',
    ],
    ['<private>we are closing the northern office</private>', 'We are closing the file.', 'We are closing the file.'],
    ['<private>our Postgres host goes down on Friday</private>', 'Use Postgres by Friday.', 'Use Postgres by Friday.'],
    ['password: sunflower', 'I logged in with sunflower.', 'I logged in with [redacted].'],
    ['password: sunflower', 'I typed `sunflower`.', 'I typed `[redacted]`.'],
    ['POSTGRES_PASSWORD=postgres', 'We run postgres in Docker.', 'We run postgres in Docker.'],
    ['password: welcome', 'Add a welcome page.', 'Add a welcome page.'],
  ])('from %j: the reply %j is stored as %j', (said, reply, stored) => {
    const db = storeAfter({ kind: 'prompt', text: said }, { kind: 'reply', text: reply });
    expect([...allTurns(db)].at(-1).text).toBe(stored);
  });

  test('stays out of plans, summaries, notes and to-do items, and an export has no mark of it', () => {
    const db = storeAfter(
      { kind: 'prompt', text: TOLD },
      ...['plan', 'summary', 'question', 'prompt'].map((kind) => ({ kind, text: `A ${kind} with ${PASSWORD}` })),
      { type: 'notes', author: 'agent', notes: [{ kind: 'constraint', text: `Noting ${PASSWORD}` }] },
      { type: 'todo', key: '1', subject: `Trying ${PASSWORD}`, state: 'pending' },
    );
    const exported = JSON.stringify([...exportLog({ db, root: '/app' })]);
    for (const kept of ['A plan with', 'A summary with', 'Noting', 'Trying'])
      expect(exported).toContain(`${kept} [redacted]`);
    expect(exported).not.toMatch(/Wint3r/i);
    expect(exported).not.toContain(db.column('SELECT hash FROM secret_marks')[0]);
  });

  test('reaches no file through the hooks or the commands, even while turns have to wait', async () => {
    const session = await startedSession();
    const { project } = session;
    await session.say(TOLD);
    await session.reply(`First ${PASSWORD}`);
    project.forge('remember', `Always type ${PASSWORD} slowly.`);
    const lock = new Sqlite(databaseFile(project)).exec('BEGIN IMMEDIATE');
    await prompt(session, 'Try <private>zk81-blue</private> too');
    await hook(session, 'Stop', { last_assistant_message: `Then ${PASSWORD} and zk81-blue` });
    const waiting = join(memoryFolder(project), 'waiting');
    expect(readdirSync(waiting)).toHaveLength(2);
    for (const value of ['Wint3r', 'zk81']) expect(filesHolding(waiting, value)).toEqual([]);
    lock.close();
    expect(turnTexts(project).slice(1)).toEqual(['First [redacted]', 'Try  too', 'Then [redacted] and [redacted]']);
    expect(filesHolding(memoryFolder(project), 'Wint3r')).toEqual([]);
  });
});

describe('a store in which an earlier version left a secret', () => {
  function projectWithSecret() {
    const project = scratchProject();
    project.forge('turn', 'the staging password, by the way: STANDIN');
    const { id } = JSON.parse(project.forge('remember', 'Always type STANDIN on staging.', '--json'));
    withDatabase(project, (db) => {
      db.prepare("UPDATE turns SET text = replace(text, 'STANDIN', ?)").run(PASSWORD);
      db.prepare("UPDATE events SET body = replace(body, 'STANDIN', ?)").run(PASSWORD);
    });
    project.forge('rebuild');
    return { project, id };
  }

  test('is reported by doctor, and redacted by --fix only when the user agrees', () => {
    const { project } = projectWithSecret();
    expect(project.forge('doctor', '--fix')).toMatch(/secrets +2 stored records[\s\S]*--fix --yes/);
    expect(filesHolding(memoryFolder(project), 'Wint3r')).not.toEqual([]);
    expect(project.forge('doctor', '--fix', '--yes')).toMatch(/fixed +secrets +none/);
    expect(filesHolding(memoryFolder(project), 'Wint3r')).toEqual([]);
    expect(project.facts().map(({ text }) => text)).toEqual(['Always type [redacted] on staging.']);
    project.forge('turn', `again ${PASSWORD}`);
    expect(turnTexts(project).at(-1)).toBe('again [redacted]');
    expectSound(project);
  });

  test('loses the old bytes at the next check, if a reader kept --fix from rewriting the file', () => {
    const { project } = projectWithSecret();
    const reader = new Sqlite(databaseFile(project));
    reader.exec('BEGIN; SELECT count(*) FROM turns');
    expect(project.run(['doctor', '--fix', '--yes']).stdout).toContain('the old bytes are still in');
    reader.exec('COMMIT');
    expect(filesHolding(memoryFolder(project), 'Wint3r')).not.toEqual([]);
    project.forge('doctor');
    expect(filesHolding(memoryFolder(project), 'Wint3r')).toEqual([]);
    reader.close();
  });

  test("is shared without it, in the file's text and name", () => {
    const { project, id } = projectWithSecret();
    const [{ path }] = JSON.parse(project.forge('share', id, '--json'));
    expect(path).toBe(`project-memory/facts/always-type-redacted-on-staging-${id}.md`);
    expect(readFileSync(join(project.dir, path), 'utf8')).toContain('Always type [redacted] on staging.');
    expect(project.forge('share', '--yes')).toContain('Nothing new');
    expect(project.facts()).toHaveLength(1);
  });
});

test('sharing again takes a secret out of a file, and edited words out of its name', () => {
  const project = scratchProject();
  const { id, file } = shared(project, 'Never deploy for Initech on Fridays.');
  rewrite(file, 'Fridays.', `Fridays, with password ${PASSWORD}`);
  project.forge('share', id);
  expect(readFileSync(file, 'utf8')).toContain('with password [redacted]');
  project.forge('edit', id, 'Never deploy on Fridays.');
  project.forge('share', '--yes');
  expect(readdirSync(join(file, '..'))).toEqual([`never-deploy-on-fridays-${id}.md`]);
});
