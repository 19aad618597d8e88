import { openStore } from '../facts/open/store';
import { checkUnansweredPrompts } from '../features/capture/catch-up';
import { followRenamedBranches } from '../features/capture/renamed-branches';
import { storeWaitingDeliveries } from '../features/capture/store-delivery';
import { takeInSharedFacts } from '../features/sharing/take-in';
import { requirePlace } from '../features/upgrade/place';
import { asFault, type Fault } from '../store/faults';
import type { Project } from '../workspace/open';

const COMMAND_LOCK_WAIT_MS = 5000;

/** Opens the project around `cwd`, stores waiting turns and shared facts, runs `work`, and closes the store. */
export function withProject<Result>(
  cwd: string,
  onStillWaiting: (fault: Fault) => void,
  work: (project: Project) => Result,
): Result {
  const place = requirePlace(cwd);
  const project = { ...place, db: openStore(place, COMMAND_LOCK_WAIT_MS) };
  const close = () => project.db.close();
  let result: Result | undefined;
  try {
    updateStore(project, onStillWaiting);
    result = work(project);
    return result instanceof Promise ? (result.finally(close) as Result) : result;
  } finally {
    if (!(result instanceof Promise)) close();
  }
}

function updateStore(project: Project, onStillWaiting: (fault: Fault) => void): void {
  try {
    storeWaitingDeliveries(project);
  } catch (error) {
    onStillWaiting(asFault(error));
  }
  try {
    followRenamedBranches(project, false);
    takeInSharedFacts(project);
    checkUnansweredPrompts(project);
  } catch (error) {
    // A store that cannot be written can often still be read.
    if (asFault(error).kind === 'unknown') throw error;
  }
}
