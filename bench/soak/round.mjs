// One round, in a process and a mount namespace of its own. It prints its counts and failures as JSON.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { Project } from '../../test/support/host.mjs';
import { soakMove } from './areas/move.mjs';
import { soakPurge } from './areas/purge.mjs';
import { soakSync } from './areas/sync.mjs';
import { soakTurns } from './areas/turns.mjs';
import { Disk } from './faults/disk.mjs';
import { Random } from './random.mjs';

const SOAKS = { turns: soakTurns, move: soakMove, purge: soakPurge, sync: soakSync };

class Round {
  counts = {};
  failures = [];

  constructor({ seed, area, number, faults, scratch }) {
    this.random = new Random(`${seed} ${area} ${number}`);
    this.faultsLeft = faults;
    this.scratch = scratch;
    this.homeDisk = new Disk(join(scratch, 'homes'));
    this.projectDisk = new Disk(join(scratch, 'projects'));
  }

  /** Pass another project's `home` to use the Forge that is installed there, with no init. */
  createProject(home) {
    process.env.TMPDIR = this.projectDisk.folder;
    const project = new Project({ home: home ?? join(this.homeDisk.folder, this.random.word()), init: !home });
    project.env.TMPDIR = this.scratch;
    return Object.assign(project, { disk: this.projectDisk, memory: join(project.dir, '.git', 'forge') });
  }

  count(name, amount = 1) {
    this.counts[name] = (this.counts[name] ?? 0) + amount;
  }

  countFault(kind, hasStruck) {
    this.faultsLeft--;
    this.count(kind);
    if (hasStruck) this.count(`${kind} struck`);
  }

  check(holds, failure) {
    if (!holds) this.failures.push(failure);
  }
}

const settings = JSON.parse(process.argv[2]);
const round = new Round(settings);
await SOAKS[settings.area](round).catch((error) => round.failures.push(`the round stopped: ${error.stack}`));
// The disks go when this process ends.
if (round.failures.length > 0)
  for (const { folder } of [round.homeDisk, round.projectDisk]) cpSync(folder, `${folder}-copy`, { recursive: true });
console.log(JSON.stringify({ counts: round.counts, failures: round.failures }));
