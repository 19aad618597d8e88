import { Refusal } from '../../lib/errors';
import type { Project } from '../../workspace/open';
import { parseAddress, toShownAddress } from './address';
import { findRemoteByName, isProjectsOwn } from './own-remotes';
import { findRootCommit } from './root-commit';
import { readSyncTarget, type SyncTarget } from './target';

export interface SyncPlan {
  target: SyncTarget;
  /** What git is given. Unlike the target, it has any password that the user typed. */
  address: string;
  /** The user has not yet agreed to this target. */
  needsConsent: boolean;
}

/** Works out where a sync would go. It contacts no remote and changes nothing. */
export async function planSync(project: Project, named: string | undefined, cwd: string): Promise<SyncPlan> {
  const saved = readSyncTarget(project);
  const address = named === undefined ? saved?.remote : await resolveRemote(project, named, cwd);
  if (!address)
    throw new Refusal(
      'this project has no sync remote yet',
      'Create a private, empty git repository, and run `forge sync <its URL or path>`.',
    );
  const rootCommit = named === undefined && saved ? saved.rootCommit : await findRootCommit(project);
  const remote = toShownAddress(address);
  // The project may have begun to use the remote since the user agreed.
  const target = { remote, rootCommit, isProjectsOwn: await isProjectsOwn(project, remote) };
  const isSame = saved?.remote === target.remote && saved.rootCommit === rootCommit;
  return { target, address, needsConsent: !isSame || (target.isProjectsOwn && !saved.isProjectsOwn) };
}

async function resolveRemote(project: Project, named: string, cwd: string): Promise<string> {
  const address = parseAddress(named, cwd);
  const ofRemote = await findRemoteByName(project, named.trim());
  return ofRemote ? parseAddress(ofRemote, project.checkout) : address;
}
