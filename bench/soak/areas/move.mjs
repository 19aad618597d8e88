// A released `.forge/` of format 2 is moved into git's directory by a hook or a command that meets a fault.
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { git, put } from '../../../test/support/files.mjs';
import { CHECKOUT, readLines } from '../../../test/support/host.mjs';
import { Conversation } from '../conversation.mjs';
import { Disk } from '../faults/disk.mjs';
import { drawFault, runUnder } from '../faults/faults.mjs';
import { Ledger } from '../ledger.mjs';
import { startCommand } from '../process.mjs';

const fixture = (path) => join(CHECKOUT, 'test', 'fixtures', path);
const OLD_FACTS = JSON.parse(readFileSync(fixture('format-2/facts.json'), 'utf8'));
const OLD_TURNS = readLines(fixture('format-2/export.jsonl')).filter(({ record }) => record === 'turn');

export async function soakMove(round) {
  const { home } = round.createProject();
  while (round.faultsLeft > 0) {
    const project = createOlderProject(round, home);
    const ledger = new Ledger(round);
    const conversation = new Conversation(round, project, { hasTranscript: false });
    const exchange = ledger.createExchange();
    const fault = drawFault(round);
    if (fault !== 'bad input' && round.random.chance(0.3)) {
      const { status } = await runUnder(fault, round, project, 'list', () => startCommand(project, 'list'));
      exchange.history.push(`list, ${fault}: ${status}`);
    } else await conversation.say(exchange, 'prompt', fault);

    const { facts, turns } = ledger.checkMemory(project);
    const isOld = ({ text }) => !text.includes(exchange.mark);
    const listTexts = (some) => some.map(({ key, text }) => `${key} ${text}`).sort();
    const after = `after the move (${exchange.history.join('; ')})`;
    round.check(isDeepStrictEqual(facts.filter(isOld), OLD_FACTS), `the facts differ ${after}`);
    round.check(isDeepStrictEqual(listTexts(turns.filter(isOld)), listTexts(OLD_TURNS)), `the turns differ ${after}`);
    round.check(!existsSync(join(project.memory, 'forge.db')), `.forge/ still has a store ${after}`);
  }
}

/** In half of them git's directory is on another disk, so that the store is copied rather than renamed. */
function createOlderProject(round, home) {
  const project = round.createProject(home);
  if (round.random.chance(0.5)) {
    project.disk = new Disk(join(project.dir, '.git'));
    git(project, 'init', '-q');
  }
  project.memory = join(project.dir, '.forge');
  put(project.memory, '.gitignore', '*\n');
  cpSync(fixture('format-2/forge.db'), join(project.memory, 'forge.db'));
  cpSync(fixture('installed-2/state.json'), join(project.memory, 'state.json'));
  cpSync(fixture('installed-2/settings.json'), join(project.dir, '.claude', 'settings.json'));
  return project;
}
