// One round fetches every machine's ref, merges them, and pushes this machine's. See docs/share-the-memory.md.
import { randomBytes } from 'node:crypto';
import { listAppliedPurges } from '../../facts/privacy/purge-markers';
import { scrubIfOwed } from '../../facts/tables/purges';
import { Refusal } from '../../lib/errors';
import type { Database } from '../../store/database';
import type { Project } from '../../workspace/open';
import { type ImportReport, listNewFacts } from '../import/import';
import { Tally } from '../import/tally';
import { withSyncLock } from './lock';
import { Mirror, type Tips } from './mirror';
import { markSent, wasLogRewritten } from './outbox';
import { readPurgesOf, UnreadableLog } from './parts';
import type { SyncPlan } from './plan';
import { readBookmark, readOwnProgress, updateOwnProgress } from './progress';
import { type MachineLog, receiveLog } from './receive';
import { sendLog } from './send';
import { createSyncTables } from './tables';
import { readSyncTarget, refPrefixOf, saveSyncTarget } from './target';

const MAX_ROUNDS = 6;

export interface SyncReport {
  remote: string;
  /** This machine's ref on the remote. */
  ref: string;
  /** How many other machines have a ref there. */
  machines: number;
  received: { turns: number; facts: number };
  /** False if the remote was not written to. */
  pushed: boolean;
  sent: { turns: number; changes: number };
  erased: ImportReport['erased'];
  /** Other machines' refs that were deleted because they may have held purged or redacted words. */
  removedRefs: string[];
  problems: { ref: string; problem: string }[];
}

/** Call it only once the user has agreed to the plan. */
export function syncMemory(project: Project, plan: SyncPlan, canPrompt: boolean): Promise<SyncReport> {
  return withSyncLock(project, async () => {
    const { db } = project;
    const mirror = new Mirror(project, { address: plan.address, refPrefix: refPrefixOf(plan.target), canPrompt });
    createSyncTables(db);
    db.prepareForBulk();
    // A mistyped remote must not replace one that works, so a change is saved only once the remote has answered.
    if (!readSyncTarget(project)) saveSyncTarget(project, plan.target);
    const purges = listAppliedPurges(db).join();
    try {
      await mirror.open();
      return await new Exchange(project, mirror, plan).run();
    } finally {
      if (listAppliedPurges(db).join() !== purges) mirror.discard();
      mirror.close();
    }
  });
}

class Exchange {
  private readonly db: Database;
  private readonly tally = new Tally();
  /** What is wrong with each machine's ref. */
  private readonly problems = new Map<string, string>();
  private readonly removed = new Set<string>();
  private readonly others = new Set<string>();
  private sent: SyncReport['sent'] | undefined;

  constructor(
    private readonly project: Project,
    private readonly mirror: Mirror,
    private readonly plan: SyncPlan,
  ) {
    this.db = project.db;
  }

  async run(): Promise<SyncReport> {
    let scrubbed = true;
    try {
      for (let round = 1; !(await this.runRound()); round++)
        if (round === MAX_ROUNDS)
          throw new Refusal('the remote kept changing during the sync', 'Nothing is lost. Run `forge sync` again.');
    } finally {
      scrubbed = scrubIfOwed(this.db);
    }
    const toRef = (machine = '') => this.mirror.remote.refPrefix + machine;
    return {
      remote: this.plan.target.remote,
      ref: toRef(readOwnProgress(this.db).machine),
      machines: this.others.size,
      received: { turns: this.tally.turns, facts: listNewFacts(this.db, this.tally).length },
      pushed: this.sent !== undefined,
      sent: this.sent ?? { turns: 0, changes: 0 },
      erased: this.tally.summariseErased(scrubbed),
      removedRefs: [...this.removed].map(toRef),
      problems: [...this.problems].map(([machine, problem]) => ({ ref: toRef(machine), problem })),
    };
  }

  /** Returns whether the sync is complete. */
  private async runRound(): Promise<boolean> {
    const { project, db, mirror } = this;
    const tips = await mirror.fetch();
    if (this.plan.needsConsent) saveSyncTarget(project, this.plan.target);
    const ownId = recogniseOwnRef(db, tips);
    const foreign = [...tips].filter(([machine]) => machine !== ownId);
    const [sentPurges, wasRewritten] = [readOwnProgress(db).sent?.purges, wasLogRewritten(db)];
    // The mirror has just fetched what a purge here has erased.
    if (wasRewritten || (sentPurges && sentPurges.join() !== listAppliedPurges(db).join())) mirror.discard();
    const isRedacted = wasRewritten && sentPurges?.join() === listAppliedPurges(db).join();
    const logs = await this.receiveAll(foreign);
    const machine = ownId ?? this.chooseMachineId(tips);

    const purges = listAppliedPurges(db);
    const others = foreign.map(([id]) => id).filter((id) => id !== machine);
    for (const id of others) this.others.add(id);
    // Their machines may never sync again. One that does finds its ref gone, applies the purge, and pushes anew.
    const dropped = others.filter((id) => isRedacted || !purges.every((at) => logs.get(id)?.purges.includes(at)));
    if (dropped.length > 0) mirror.discard();

    const pushed = await sendLog(project, mirror, { machine, tips, dropped });
    if (typeof pushed === 'string') return pushed === 'nothing';
    this.sent = { turns: pushed.turns, changes: pushed.changes };
    for (const id of dropped) this.removed.add(id);
    for (const id of [machine, ...dropped]) this.problems.delete(id);
    // A machine that pushed meanwhile for the first time did not know of the purge.
    return !(pushed.isWhole && purges.length > 0);
  }

  /** Returns the logs that could be read. A log of a newer format stops the sync before any is merged. */
  private async receiveAll(refs: [machine: string, commit: string][]): Promise<Map<string, MachineLog>> {
    const logs = new Map<string, MachineLog>();
    const noteProblem = (machine: string) => (error: unknown) => {
      if (!(error instanceof UnreadableLog)) throw error;
      this.problems.set(machine, `its data ${error.message}, so it was skipped`);
      logs.delete(machine);
    };
    for (const [machine, commit] of refs) {
      const bookmark = readBookmark(this.db, machine);
      const purges =
        bookmark?.commit === commit
          ? bookmark.purges
          : await readPurgesOf(this.mirror, commit).catch(noteProblem(machine));
      if (purges) logs.set(machine, { machine, commit, purges });
    }
    // Purges come first, so that the words that they erase are never stored.
    for (const log of [...logs.values()].sort((a, b) => b.purges.length - a.purges.length)) {
      await receiveLog(this.project, this.mirror, log, this.tally).catch(noteProblem(log.machine));
      if (this.tally.damage.has(log.machine))
        this.problems.set(log.machine, 'some of its lines are damaged, and were skipped');
    }
    return logs;
  }

  /** Keeps the id if its ref is gone or damaged. A sound ref that this store did not write is that of a copy of the store. */
  private chooseMachineId(tips: Tips): string {
    const { machine } = readOwnProgress(this.db);
    if (machine && (!tips.has(machine) || this.problems.has(machine))) return machine;
    const fresh = randomBytes(8).toString('hex');
    this.db.write(() => updateOwnProgress(this.db, { machine: fresh, sent: undefined, pushing: undefined }));
    return fresh;
  }
}

/** This machine's id, if its ref is where this store last pushed it. */
function recogniseOwnRef(db: Database, tips: Tips): string | undefined {
  const { machine = '', sent, pushing } = readOwnProgress(db);
  const tip = tips.get(machine);
  if (pushing && pushing.commit === tip) markSent(db, pushing);
  return tip && (tip === pushing?.commit || tip === sent?.commit) ? machine : undefined;
}
