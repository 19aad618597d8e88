import { execFileSync } from 'node:child_process';
import { mkdirSync, statfsSync } from 'node:fs';
import { listWaitingTurns } from '../memory.mjs';

const ROOMY_BYTES = 2 ** 29;
/** From no room at all to nearly enough, so that the disk fills at different points of a write. */
const FREE_BLOCKS = [0, 0, 1, 4, 8, 10, 14, 20, 30, 50, 80];

/** A real file system, in memory, that only this round can see. */
export class Disk {
  constructor(folder) {
    this.folder = folder;
    mkdirSync(folder, { recursive: true });
    execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${ROOMY_BYTES}`, 'none', folder]);
  }

  leaveFree(freeBlocks) {
    const { blocks, bfree, bsize } = statfsSync(this.folder);
    this.resize((blocks - bfree + freeBlocks) * bsize);
  }

  resize(bytes) {
    execFileSync('mount', ['--options-mode', 'ignore', '-o', `remount,size=${bytes}`, this.folder]);
  }
}

/**
 * Fills the project's disk, and at times the home folder's too, where turns would otherwise wait.
 * It has struck if the process said so, failed, or left a turn waiting.
 */
export async function runOnFullDisk(round, project, _name, start) {
  const isHomeFull = round.random.chance(0.25);
  const waiting = listWaitingTurns(project);
  project.disk.leaveFree(round.random.pick(FREE_BLOCKS));
  if (isHomeFull) round.homeDisk.leaveFree(0);
  const outcome = await start().ended;
  project.disk.resize(ROOMY_BYTES);
  if (isHomeFull) round.homeDisk.resize(ROOMY_BYTES);

  const hasQueued = listWaitingTurns(project).some((file) => !waiting.includes(file));
  round.countFault('full disk', hasQueued || outcome.status !== 0 || outcome.output.includes('disk is full'));
  return { ...outcome, isHomeFull };
}
