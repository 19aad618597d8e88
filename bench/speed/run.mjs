// Times the hook commands as init installs them, each in turn with `node -e 0`. For a quick run:
//   npm run bench -- --sizes 1000 --rounds 10 --transcript 5
// `--stores <folder>` keeps the seeded stores for the next run.
import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import Sqlite from 'better-sqlite3';
import { FORGE } from '../../test/support/host.mjs';
import { buildFloorCall } from './floor.mjs';
import { median, peakMegabytes, timed } from './measure.mjs';
import { callsOfRound, hookCall, longSession, seededProject } from './scenario.mjs';

const TARGETS = {
  Prompt: 1.7,
  Stop: 1.6,
  'Recall after compaction': 2.3,
  'Recall at start': 2,
  'forge brief': 2.5,
  'forge search': 2.5,
};
const BASELINE = { command: ['node', '-e', '0'] };
// Every prompt gets the request for notes, but only a reminder names a fact.
const FACT_ID = /\[\w{5}\]/;
// Until then each hook also rewrites its code cache.
const WARM_UP_ROUNDS = 12;
const MEMORY_ROUNDS = 3;

const { values: options } = parseArgs({
  options: {
    sizes: { type: 'string', default: '1000,100000,1000000' },
    rounds: { type: 'string', default: '31' },
    transcript: { type: 'string', default: '200' },
    stores: { type: 'string' },
  },
});
const rounds = Number(options.rounds);
const stores = [];
try {
  for (const turns of options.sizes.split(',').map(Number)) {
    console.error(`Preparing ${turns} turns…`);
    stores.push({ turns, project: seededProject(turns, options.stores), samples: [], peaks: [] });
    prepare(stores.at(-1));
  }
  // The sizes take turns too, so that a busy moment does not pass for growth.
  for (let round = -WARM_UP_ROUNDS; round < rounds + MEMORY_ROUNDS; round++) {
    for (const store of stores) runRound(store, round);
  }
  for (const store of stores) store.lockedMs = promptUnderLock(store);
  for (const store of stores) store.queries = timedQueries(store);
  report();
} finally {
  for (const { project } of stores) project.remove();
}

function prepare(store) {
  const { project } = store;
  store.megabytes = statSync(join(project.dir, '.git', 'forge', 'forge.db')).size / 1e6;
  const rebuild = timed(project, { command: ['node', FORGE, 'rebuild', '--json'] });
  Object.assign(store, { rebuildMs: rebuild.ms, facts: JSON.parse(rebuild.output).facts });
  store.floor = buildFloorCall(project.scratch);
  store.session = longSession(project, Number(options.transcript));
  const stop = hookCall(store.session, 'Stop');
  const start = performance.now();
  store.unreadPeak = peakMegabytes(project, stop);
  store.unreadMs = performance.now() - start;
  // A hook reads for a limited time, and leaves the rest to the next.
  for (let more = 0; more < 5; more++) timed(project, stop);
}

function runRound({ project, session, floor, samples, peaks }, round) {
  for (const [name, ...calls] of callsOfRound(session, round + WARM_UP_ROUNDS)) {
    if (round >= rounds) peaks.push(...calls.map((call) => ({ name, megabytes: peakMegabytes(project, call) })));
    else if (round < 0) for (const call of calls) timed(project, call);
    else {
      const floorMs = timed(project, floor).ms;
      const baselineMs = timed(project, BASELINE).ms;
      // The client runs an event's hooks at once, so it waits for the slowest.
      const runs = calls.map((call) => timed(project, call)).sort((a, b) => b.ms - a.ms);
      samples.push({ name, baselineMs, floorMs, ...runs[0], leftProcess: runs.some((run) => run.leftProcess) });
    }
  }
}

function promptUnderLock({ project, session }) {
  const holder = new Sqlite(join(project.dir, '.git', 'forge', 'forge.db')).exec('BEGIN IMMEDIATE');
  const { ms } = timed(project, hookCall(session, 'UserPromptSubmit', { prompt: 'Why does the test fail?' }));
  holder.close();
  return ms;
}

function timedQueries({ project }) {
  const args = ['scripts/run-ts.mjs', 'bench/speed/queries.ts', project.dir];
  return JSON.parse(execFileSync(process.execPath, args, { env: project.env, encoding: 'utf8' }));
}

function report() {
  const samples = stores.flatMap((store) => store.samples);
  const named = (items, name) => items.filter((item) => item.name === name);
  const ratio = (store, name) => median(named(store.samples, name).map(({ ms, baselineMs }) => ms / baselineMs));
  const sizes = stores.map(({ turns }) => `${turns.toLocaleString('en')} turns`);
  const baseline = median(samples.map(({ baselineMs }) => baselineMs)).toFixed(1);
  console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}, load ${loadavg()[0].toFixed(1)}`);
  console.log(`Medians of ${rounds} rounds, as multiples of the \`node -e 0\` run just before (${baseline} ms).`);

  const rows = [...new Set(samples.map(({ name }) => name))].map((name) => {
    const ratios = stores.map((store) => ratio(store, name));
    const growth = ratios.length > 1 ? `${Math.round((ratios.at(-1) / ratios.at(-2) - 1) * 100)}%` : '';
    const peak = Math.max(...stores.flatMap(({ peaks }) => named(peaks, name).map(({ megabytes }) => megabytes)));
    const target = TARGETS[name] ? `×${TARGETS[name].toFixed(1)}` : '';
    const floor = median(named(samples, name).map(({ floorMs, baselineMs }) => floorMs / baselineMs));
    return [
      name,
      ...[...ratios, floor].map((value) => `×${value.toFixed(2)}`),
      target,
      growth,
      `${peak.toFixed(0)} MB`,
    ];
  });
  printTable(['', ...sizes, 'Floor', 'Target', 'Growth in the last step', 'Peak memory'], rows);

  const row = (name, cell) => [name, ...stores.map(cell)];
  const reminded = (store) => named(store.samples, 'Prompt').filter(({ output }) => FACT_ID.test(output));
  printTable(
    ['', ...sizes],
    [
      row('Facts', ({ facts }) => facts),
      row('Database', ({ megabytes }) => `${megabytes.toFixed(1)} MB`),
      row('forge rebuild', ({ rebuildMs }) => `${rebuildMs.toFixed(0)} ms`),
      row(
        `First hook on an unread ${options.transcript} MB transcript`,
        ({ unreadMs, unreadPeak }) => `${unreadMs.toFixed(0)} ms, ${unreadPeak.toFixed(0)} MB`,
      ),
      row('Prompt under a locked database', ({ lockedMs }) => `${lockedMs.toFixed(0)} ms`),
      row('Timed prompts that got a reminder', (store) => reminded(store).length),
      row('Processes left behind', (store) => store.samples.filter(({ leftProcess }) => leftProcess).length),
    ],
  );

  const timing = ({ ms, hits }) => `${ms.toFixed(1)} ms, ${hits} hits`;
  printTable(
    ['Search, in process (target: 20 ms)', ...sizes],
    stores[0].queries.map(({ query }, index) => row(query, ({ queries }) => timing(queries[index]))),
  );
}

function printTable(heading, rows) {
  const lines = [heading, heading.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`\n${lines.join('\n')}`);
}
