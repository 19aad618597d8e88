import { spawnSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import {
  DECISION,
  databaseFile,
  expectSound,
  factTexts,
  filesUnder,
  hook,
  memoryFolder,
  prompt,
  RULE,
  turnTexts,
  writePrompt,
} from '../../support/faults.mjs';
import { CHECKOUT } from '../../support/host.mjs';
import { startedSession } from '../../support/scratch.mjs';

const works = ([program, ...args]) => spawnSync(program, [...args, 'true']).status === 0;

// Root ignores permissions until it gives up the capability to.
const OBEYING_PERMISSIONS = process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override'] : ['env'];
const IN_PRIVATE_MOUNT = ['unshare', '-rm'];

/** Two turns under a fault. Returns what the user was told. */
async function talk(session, options) {
  const outcomes = [
    await prompt(session, DECISION, options),
    await hook(session, 'Stop', { last_assistant_message: 'Noted.' }, options),
    await prompt(session, RULE, options),
  ];
  return outcomes.map(({ notice }) => notice).filter(Boolean);
}

function locked(project, sql) {
  const db = new Sqlite(databaseFile(project));
  onTestFinished(() => db.close());
  return db.exec(sql);
}

test.each(['BEGIN IMMEDIATE', 'PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE'])(
  'under %s, hooks go on without a word, and their turns appear later in order',
  async (sql) => {
    const session = await startedSession();
    const holder = locked(session.project, sql);
    expect(await talk(session)).toEqual([]);
    holder.close();

    expect(turnTexts(session.project)).toEqual([DECISION, 'Noted.', RULE]);
    expect(factTexts(session.project)).toContain('Postgres');
  },
);

test('under a write lock, a compaction still gets its brief', async () => {
  const session = await startedSession();
  await prompt(session, DECISION);
  locked(session.project, 'BEGIN IMMEDIATE');
  const { context, notice } = await hook(session, 'SessionStart', { source: 'compact' });

  expect(context).toContain('Postgres');
  expect(notice).toContain('locked');
});

test.skipIf(!works(OBEYING_PERMISSIONS))('a read-only folder is reported once, and turns wait elsewhere', async () => {
  const session = await startedSession();
  const folder = memoryFolder(session.project);
  const setModes = (ofFiles, ofFolder) => {
    for (const file of filesUnder(folder)) chmodSync(file, ofFiles);
    chmodSync(folder, ofFolder);
  };
  setModes(0o400, 0o500);
  const notices = await talk(session, { through: OBEYING_PERMISSIONS }).finally(() => setModes(0o600, 0o700));

  expect(notices).toEqual([expect.stringMatching(/read-only.*writable.*turns wait/)]);
  expect(turnTexts(session.project)).toEqual([DECISION, 'Noted.', RULE]);
});

test.skipIf(!works(OBEYING_PERMISSIONS))('in mid-turn, a sandbox that allows no write can read the log', async () => {
  const session = await startedSession();
  const { project } = session;
  await prompt(session, DECISION);
  const folder = memoryFolder(project);
  for (const file of filesUnder(folder)) chmodSync(file, 0o400);
  chmodSync(folder, 0o500);
  const [program, ...args] = [...OBEYING_PERMISSIONS, process.execPath, join(CHECKOUT, 'bin', 'forge.js')];
  const options = { cwd: project.dir, env: { ...project.env, TMPDIR: folder }, encoding: 'utf8' };
  const { stdout, stderr } = spawnSync(program, [...args, 'search', 'database'], options);
  chmodSync(folder, 0o700);

  expect([stdout, stderr]).toEqual([expect.stringContaining('Postgres'), '']);
});

test.skipIf(!works(IN_PRIVATE_MOUNT))('a full disk is reported once, and turns wait on another', async () => {
  const session = await startedSession();
  // Each hook sees a copy of the memory on a small disk with no block free, and what it leaves there is copied back.
  const script = `cd .git/forge && mount -t tmpfs -o size=512k none "$PWD" && cp -a . "$PWD" || exit 1
    cat /dev/zero > "$PWD/filler" 2>/dev/null; "$@" || exit; rm "$PWD/filler"; cp -a "$PWD/." .`;
  const notices = await talk(session, { through: [...IN_PRIVATE_MOUNT, 'sh', '-c', script, 'sh'] });

  expect(notices).toEqual([expect.stringMatching(/disk is full.*turns wait/)]);
  expect(turnTexts(session.project)).toEqual([DECISION, 'Noted.', RULE]);
});

test('when no byte can be written anywhere, that is reported once, and the transcript makes up for it', async () => {
  const session = await startedSession();
  const { project } = session;
  const notices = [];
  for (const text of [DECISION, RULE]) {
    notices.push((await prompt(session, text, { through: ['sh', '-c', 'ulimit -f 0; exec "$@"', 'sh'] })).notice);
    writePrompt(session, text);
  }
  await hook(session, 'Stop', {});

  expect(notices).toEqual([expect.stringMatching(/disk is full.*from the transcript/), '']);
  expect(turnTexts(project)).toEqual([DECISION, RULE]);
  const written = [memoryFolder(project), join(project.home, '.forge')].flatMap(filesUnder);
  expect(written.filter((file) => file.endsWith('.tmp'))).toEqual([]);
  expectSound(project);
});

test('a user who has heard that turns wait also hears when they no longer can', async () => {
  const session = await startedSession();
  const limitedTo = (blocks) => ({ through: ['sh', '-c', `ulimit -f ${blocks}; exec "$@"`, 'sh'] });

  expect((await prompt(session, DECISION, limitedTo(8))).notice).toContain('turns wait');
  expect((await prompt(session, RULE, limitedTo(0))).notice).toContain('from the transcript');
});

test('a disk that fills in the middle of a write leaves the database sound', async () => {
  const session = await startedSession();
  const long = `${RULE} ${'The log goes on. '.repeat(1000)}`.trim();
  const { notice } = await prompt(session, long, { through: ['sh', '-c', 'ulimit -f 80; exec "$@"', 'sh'] });

  expect(notice).toContain('disk is full');
  expect(turnTexts(session.project)).toEqual([long]);
  expectSound(session.project);
});
