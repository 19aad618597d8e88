// Three clones talk, purge and sync through a bare repository. Once the faults end, they must come to agree.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { commitAll, git } from '../../../test/support/files.mjs';
import { Conversation } from '../conversation.mjs';
import { damageBytes } from '../faults/bad-json.mjs';
import { drawFault, runUnder } from '../faults/faults.mjs';
import { Ledger } from '../ledger.mjs';
import { startCommand } from '../process.mjs';
import { purge } from './purge.mjs';

export async function soakSync(round) {
  const { random } = round;
  const remote = join(round.scratch, 'memory.git');
  const clones = createClones(round, remote);
  const ledger = new Ledger(round);
  const startSync = (project) => startCommand(project, 'sync', remote, '--yes');
  while (round.faultsLeft > 0) {
    const { project, conversation, said } = random.pick(clones);
    if (random.chance(0.15) && said.length > 0) await purge(round, ledger, project, said.shift());
    else {
      said.push(ledger.createExchange());
      await conversation.sayAtOnce(said.slice(-1));
    }
    const fault = drawFault(round);
    if (fault === 'bad input') round.countFault(fault, damageRemote(random, project, remote));
    const { status, output } = await runUnder(fault, round, project, 'sync', () => startSync(project));
    round.check([0, 1, 'SIGKILL'].includes(status), `a sync under ${fault} ended with ${status}: ${output}`);
  }

  // The first pass sends all there is and mends the damaged refs, and the second brings that to everyone.
  for (const { project } of clones) await startSync(project).ended;
  for (const { project } of clones) {
    const { status, output } = await startSync(project).ended;
    round.check(status === 0, `a sync with no fault ended with ${status}: ${output}`);
  }
  const [first, ...others] = clones.map(({ project }) => ledger.checkMemory(project));
  const sortFacts = ({ facts }) => facts.toSorted((a, b) => a.id.localeCompare(b.id));
  for (const other of others) {
    round.check(isDeepStrictEqual(other.turns, first.turns), 'two clones have different turns');
    round.check(isDeepStrictEqual(sortFacts(other), sortFacts(first)), 'two clones have different facts');
  }
}

function createClones(round, remote) {
  const [first, ...others] = Array.from({ length: 3 }, () => round.createProject());
  git(first, 'init', '-q', '--bare', remote);
  commitAll(first);
  for (const other of others) {
    git(other, 'fetch', '-q', first.dir);
    git(other, 'reset', '-q', '--hard', 'FETCH_HEAD');
  }
  return [first, ...others].map((project) => ({
    project,
    conversation: new Conversation(round, project, { hasTranscript: true }),
    said: [],
  }));
}

/** Cuts or garbles one file in one machine's ref. False if nobody has pushed yet. */
function damageRemote(random, { env }, remote) {
  const settings = ['--git-dir', remote, '-c', 'user.name=Dev', '-c', 'user.email=dev@example.com'];
  const run = (args, input) => execFileSync('git', [...settings, ...args], { env, input });
  const read = (args, input) => run(args, input).toString().trim();
  const ref = random.pick(read(['for-each-ref', '--format=%(refname)']).split('\n'));
  if (!ref) return false;
  const path = random.pick(read(['ls-tree', '-r', '--name-only', ref]).split('\n'));
  const damaged = damageBytes(
    random,
    run(['cat-file', 'blob', `${ref}:${path}`]),
    random.pick(['truncated', 'garbled']),
  );
  run(['read-tree', ref]);
  run(['update-index', '--cacheinfo', `100644,${read(['hash-object', '-w', '--stdin'], damaged)},${path}`]);
  run(['update-ref', ref, read(['commit-tree', '-m', 'Damage', read(['write-tree'])])]);
  return true;
}
