import type { Change } from '../../features/edit/change';
import { takeNewConflictNotice } from '../../features/instructions/notices';
import { findInstalledHosts } from '../../hosts/setups';
import type { Project } from '../../workspace/open';
import { type CommonOptions, print, warn } from '../terminal/output';

/** Says if a file such as CLAUDE.md contradicts a fact that the command has made or reworded. */
export function reportConflicts(project: Project, { json }: CommonOptions, change: Change): void {
  const facts = change.facts.map(({ fact }) => fact);
  const notice = takeNewConflictNotice(project, findInstalledHosts(project), undefined, facts);
  if (notice) (json ? warn : print)(notice);
}
