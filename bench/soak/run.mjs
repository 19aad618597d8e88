// Runs the built Forge under kills, locks, full disks and bad inputs, and checks that it keeps what it acknowledged.
// npm run soak -- [--seed 1] [--faults 10000] [--jobs 4] [--area turns|move|purge|sync] [--round N]
// It needs Linux, where each round mounts its own small disks with `unshare`.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { AREAS, planRounds } from './plan.mjs';
import { printReport } from './report.mjs';

const ROUND_SCRIPT = fileURLToPath(new URL('round.mjs', import.meta.url));
const PRIVATE_MOUNTS = ['--map-root-user', '--mount'];

const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    faults: { type: 'string', default: '10000' },
    jobs: { type: 'string', default: '4' },
    area: { type: 'string' },
    round: { type: 'string' },
  },
});
const [seed, faults, jobs] = ['seed', 'faults', 'jobs'].map(readCount);
if (values.area && !AREAS[values.area]) stop(`--area is one of ${Object.keys(AREAS).join(', ')}.`);
if (spawnSync('unshare', [...PRIVATE_MOUNTS, 'true']).status !== 0)
  stop('The soak needs `unshare --map-root-user --mount`. Run it on Linux, with user namespaces allowed.');

const onlyRound = values.round && readCount('round');
const rounds = planRounds(faults).filter(
  ({ area, number }) => area === (values.area ?? area) && number === (onlyRound ?? number),
);
if (rounds.length === 0) stop('No round has that area and number.');

const startedAt = Date.now();
const secondsSoFar = () => Math.round((Date.now() - startedAt) / 1000);
const results = [];
const queue = rounds.values();
await Promise.all(Array.from({ length: jobs }, work));
printReport(results, seed, secondsSoFar());
process.exitCode = results.some(({ failures }) => failures.length > 0) ? 1 : 0;

async function work() {
  for (const round of queue) {
    const result = { ...round, ...(await runRound(round)) };
    results.push(result);
    const outcome = result.failures.length > 0 ? 'FAILED' : 'ok';
    console.log(
      `${results.length}/${rounds.length} after ${secondsSoFar()} s: ${round.area} ${round.number} ${outcome}`,
    );
    for (const failure of result.failures) console.log(`  ${failure}`);
    if (result.failures.length > 0)
      console.log(
        `  Its files are in ${result.scratch}. Replay it with --seed ${seed} --faults ${faults} --area ${round.area} --round ${round.number}`,
      );
  }
}

async function runRound(round) {
  const scratch = mkdtempSync(join(tmpdir(), 'forge-soak-'));
  const args = [...PRIVATE_MOUNTS, process.execPath, ROUND_SCRIPT, JSON.stringify({ ...round, seed, scratch })];
  const child = spawn('unshare', args, { stdio: ['ignore', 'pipe', 'inherit'] });
  const [output, [code]] = await Promise.all([child.stdout.toArray(), once(child, 'close')]);
  const result = code === 0 ? JSON.parse(Buffer.concat(output)) : { counts: {}, failures: [`it exited with ${code}`] };
  if (result.failures.length === 0) rmSync(scratch, { recursive: true, force: true });
  return { ...result, scratch };
}

function readCount(name) {
  if (!/^[1-9]\d*$/.test(values[name])) stop(`--${name} takes a whole number above 0, not "${values[name]}".`);
  return Number(values[name]);
}

function stop(message) {
  console.error(message);
  process.exit(2);
}
