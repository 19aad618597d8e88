// Times `forge sync` between two clones and a bare repository on this disk. For a quick run:
//   npm run bench:sync -- --sizes 1000 --rounds 3
// `--stores <folder>` keeps the seeded stores for the next run.
import { cpus, loadavg } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { commitAll, git } from '../../test/support/files.mjs';
import { FORGE, Project } from '../../test/support/host.mjs';
import { median, timed } from './measure.mjs';
import { seededProject } from './scenario.mjs';

const { values: options } = parseArgs({
  options: {
    sizes: { type: 'string', default: '10000,100000' },
    rounds: { type: 'string', default: '7' },
    stores: { type: 'string' },
  },
});

const pairs = [];
try {
  for (const turns of options.sizes.split(',').map(Number)) {
    console.error(`Preparing ${turns} turns…`);
    pairs.push({ turns, sender: seededProject(turns, options.stores), receiver: new Project(), samples: new Map() });
    syncFirstTime(pairs.at(-1));
  }
  // The sizes take turns, so that a busy moment does not pass for growth.
  for (let round = 0; round < Number(options.rounds); round++) for (const pair of pairs) syncOneTurn(pair, round);
  printTable();
} finally {
  for (const { sender, receiver } of pairs) for (const project of [sender, receiver]) project.remove();
}

function syncFirstTime(pair) {
  const { sender, receiver, turns } = pair;
  const remote = join(sender.scratch, 'memory.git');
  git(sender, 'init', '-q', '--bare', remote);
  commitAll(sender);
  git(receiver, 'fetch', '-q', sender.dir, 'HEAD:refs/remotes/origin/main');
  measure(pair, 'First sync, sending', sender, [remote, '--yes'], ({ sent }) => sent.turns === turns);
  measure(pair, 'First sync, receiving', receiver, [remote, '--yes'], ({ received }) => received.turns === turns);
  measure(pair, "First reading of the other's ref", sender, [], ({ pushed }) => !pushed);
}

function syncOneTurn(pair, round) {
  const { sender, receiver } = pair;
  const turns = {
    'One new turn': `move button ${round} to the left`,
    'One new turn with a fact': `Never edit files under vendor${round}/.`,
  };
  for (const [name, text] of Object.entries(turns)) {
    sender.forge('turn', text);
    measure(pair, `${name}, sending`, sender, [], ({ sent }) => sent.turns === 1);
    measure(pair, `${name}, receiving`, receiver, [], ({ received }) => received.turns === 1);
  }
  measure(pair, 'Nothing new', sender, [], ({ pushed }) => !pushed);
}

/** The shell's `times` gives the CPU time of Forge and of every git that it ran, the remote's included. */
function measure({ samples }, name, project, args, isExpected) {
  const command = ['bash', '-c', '"$@" && times', 'bash', process.execPath, FORGE, 'sync', '--json', ...args];
  const { ms, output } = timed(project, { command });
  const end = output.lastIndexOf('}') + 1;
  if (!isExpected(JSON.parse(output.slice(0, end)))) throw new Error(`${name}: ${output}`);
  const times = [...output.slice(end).matchAll(/(\d+)m([\d.]+)s/g)];
  const cpuMs = times.reduce((sum, [, minutes, seconds]) => sum + 60_000 * minutes + 1000 * seconds, 0);
  samples.set(name, [...(samples.get(name) ?? []), { ms, cpuMs }]);
}

function printTable() {
  const format = (samples, field) => `${(median(samples.map((sample) => sample[field])) / 1000).toFixed(2)} s`;
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}, load ${loadavg()[0].toFixed(1)}\n`);
  console.log(`| Wall time (CPU time) | ${pairs.map(({ turns }) => `${turns} turns`).join(' | ')} |`);
  console.log(`|---|${'---|'.repeat(pairs.length)}`);
  for (const name of pairs[0].samples.keys()) {
    const cells = pairs.map(
      ({ samples }) => `${format(samples.get(name), 'ms')} (${format(samples.get(name), 'cpuMs')})`,
    );
    console.log(`| ${name} | ${cells.join(' | ')} |`);
  }
}
