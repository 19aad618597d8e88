import { readSetting, saveSetting } from '../../store/meta';
import type { Project } from '../../workspace/open';

/** Where the user has agreed to send the memory. */
export interface SyncTarget {
  /** It holds no password. */
  remote: string;
  rootCommit: string;
  /** The project itself uses this remote. */
  isProjectsOwn: boolean;
}

const SETTING = 'sync-target';

export function readSyncTarget({ db }: Project): SyncTarget | undefined {
  const { remote, rootCommit, isProjectsOwn = false } = readSetting<SyncTarget>(db, SETTING);
  return remote && rootCommit ? { remote, rootCommit, isProjectsOwn } : undefined;
}

export function saveSyncTarget({ db }: Project, target: SyncTarget): void {
  saveSetting(db, SETTING, target);
}

/** Each machine has one ref under this prefix. A clone does not fetch such refs, and a host's pages do not list them. */
export function refPrefixOf({ rootCommit }: SyncTarget): string {
  return `refs/forge/${rootCommit}/`;
}
