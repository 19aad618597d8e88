// Hand-offs to scripts that read lines and draw no prompt.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually, HandoffProject } from '../support/handoff.mjs';
import { FORGE } from '../support/host.mjs';

const ECHO = 'while read -r line; do echo "$line" >> "$0"; done';

/** The script gets its log as `$0` and Forge as `$1`. Returns a function that reads the log's lines. */
function defineScript(project, script) {
  const log = join(project.scratch, 'lines.log');
  writeFileSync(log, '');
  project.defineTargets({ plain: { command: ['bash', '-c', script, log, FORGE] } });
  return () => readFileSync(log, 'utf8').split('\n').slice(0, -1);
}

const handOff = (project, ...args) => project.call('handoff', 'Write the CSV export', '--agent', 'plain', ...args);

test.runIf(process.platform === 'linux').for([
  ['a shell', ECHO],
  ['Node', `node -e 'process.stdin.on("data", (line) => fs.appendFileSync(process.argv[1], line))' "$0"`],
])('a script in %s with no hook and no prompt gets its message once, and not before it reads', async ([, reader]) => {
  const project = new HandoffProject();
  const readLines = defineScript(project, `node -e 'setTimeout(() => {}, 5000)'; echo ready; ${reader}`);
  const { id } = await handOff(project, '--timeout', '0');
  await eventually(readLines).toEqual([expect.stringContaining('Write the CSV export')]);
  expect(project.screen(id)).toMatch(/^ready\n<forge-message/);
  const resumed = await project.call('handoff', '--resume', id, '--timeout', '1');
  expect(resumed).toMatchObject({ timedOut: true, stage: 'message_submitted', hookObserved: false });
  expect(readLines()).toHaveLength(1);
});

test('messages wait out a question that stays on the screen, and a purge withdraws the one with its words', async () => {
  const project = new HandoffProject();
  const start = `echo '{"session_id":"s1","hook_event_name":"SessionStart","source":"startup","cwd":"'$PWD'"}' | node "$1" recall > /dev/null`;
  const readLines = defineScript(project, `echo 'Do you trust this folder?'; read -r answer; ${start}; ${ECHO}`);
  const { id } = await handOff(project, '--timeout', '0');
  await eventually(() => project.agents()[0].initialMessage.reason).toContain('asking a question');
  project.forge('remember', 'The staging host is called wombatville.');
  for (const message of ['Deploy to wombatville', 'Add a header'])
    expect(await project.call('send', id, message, '--timeout', '1')).toMatchObject({ state: 'waiting' });
  project.forge('forget', '--purge', 'wombatville', '--yes');
  project.tmux('send-keys', '-t', `forge-${id}`, 'y', 'Enter');
  await eventually(readLines).toEqual([expect.stringContaining('CSV export'), expect.stringContaining('Add a header')]);
});
