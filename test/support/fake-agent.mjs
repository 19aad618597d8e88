// A small terminal agent that logs its launch, every key and every prompt. Its traits: `hooks` runs Forge's hooks,
// `trust` asks a question first, `stubborn` ignores a hang-up, and `shell` leaves a shell behind on the prompt "quit".
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';

const [file, forge, ...traits] = process.argv.slice(2);
const log = (entry) => appendFileSync(file, `${JSON.stringify(entry)}\n`);
const session = { session_id: randomUUID(), cwd: process.cwd() };
let isAsking = traits.includes('trust');
let typed = '';

function fire(command, event, fields) {
  const input = JSON.stringify({ ...session, hook_event_name: event, ...fields });
  if (traits.includes('hooks')) spawnSync(process.execPath, [forge, command], { input });
}

function start() {
  fire('recall', 'SessionStart', { source: 'startup' });
  process.stdout.write('\x1b[2J\x1b[H> ');
}

function answer(prompt) {
  log({ prompt });
  if (traits.includes('shell') && prompt === 'quit')
    process.exit(spawnSync('bash', ['-i'], { stdio: 'inherit' }).status);
  fire('capture', 'UserPromptSubmit', { prompt });
  fire('capture', 'Stop', { last_assistant_message: 'The exporter is half done. Next: the header row.' });
  process.stdout.write('\r\nShall I go on?\r\n\r\n> ');
}

log({ launch: { cwd: process.cwd(), env: process.env } });
if (traits.includes('stubborn')) process.on('SIGHUP', () => {});
process.stdin.setRawMode(true).setEncoding('utf8');
process.stdin.on('data', (keys) => {
  log({ keys });
  if (isAsking) {
    isAsking = false;
    return start();
  }
  const prompts = (typed + keys).split('\r');
  typed = prompts.pop();
  prompts.forEach(answer);
});
if (isAsking) process.stdout.write('Do you trust the files in this folder?\r\n\r\n> ');
else start();
