// When git renames a branch, its work, its tasks and the facts that are limited to it move to the new name.

import { appendEvents } from '../../facts/tables/events';
import { factsOnBranch } from '../../facts/tables/facts';
import { fingerprint } from '../../lib/text/hash';
import { END_OF_TIME } from '../../store/clock';
import { readSetting, saveSetting } from '../../store/meta';
import { renameSessionBranch } from '../../store/session-branches';
import { listRenames, makeBranchTest, type Rename } from '../../workspace/branches';
import type { Project } from '../../workspace/open';

const SETTING = 'renames';
const REMEMBERED_RENAMES = 200;
// File times are coarser than the clock.
const SLACK_MS = 2000;

interface Progress {
  checkedAtMs: number;
  /** The fingerprints of the renames that have been followed. */
  followed: string[];
}

/** Writes only if it finds a new rename, or if `savesProgress`, which spares the next call the logs that have not changed. */
export function followRenamedBranches({ db, checkout }: Project, savesProgress: boolean): void {
  const { checkedAtMs = 0, followed = [] } = readSetting<Progress>(db, SETTING);
  const startedMs = Date.now();
  const keyOf = (rename: Rename) => fingerprint(JSON.stringify(rename));
  const renames = listRenames(checkout, checkedAtMs - SLACK_MS).filter((rename) => !followed.includes(keyOf(rename)));
  if (renames.length === 0 && !savesProgress) return;
  const exists = makeBranchTest(checkout);
  db.write(() => {
    for (const rename of renames) {
      const { from, to } = rename;
      // A new branch may have taken the old name since.
      const until = exists(from) ? rename.at : END_OF_TIME;
      renameSessionBranch(db, from, to, until);
      const facts = factsOnBranch(db, from).filter(({ source }) => source.at <= until);
      const drafts = facts.map(({ id }) => ({ type: 'branch-renamed' as const, subject: id, from, to }));
      appendEvents(db, keyOf(rename), new Date(startedMs).toISOString(), drafts);
    }
    const progress: Progress = {
      checkedAtMs: startedMs,
      followed: [...followed, ...renames.map(keyOf)].slice(-REMEMBERED_RENAMES),
    };
    saveSetting(db, SETTING, progress);
  });
}
