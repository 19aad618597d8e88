import type { TaskState } from '../../facts/facts';
import type { CallerHooks } from '../../hosts/host';
import { Refusal } from '../../lib/errors';
import { findPlace, findRefusedMemory } from '../../workspace/locate';
import type { Project } from '../../workspace/open';
import { readState } from '../../workspace/state';
import { withProject } from '../project';

/** The `_meta` of a tool call. */
export type CallMeta = Record<string, unknown> | undefined;

/** The state of one connection. The store is opened anew for each call. */
export interface Context {
  cwd: string;
  /** True over HTTP, where the token gives access to no other project and no bridge. */
  isLimitedToProject: boolean;
  /** Whether hooks also capture this client's turns. */
  hooks(meta: CallMeta): CallerHooks;
  /** The state in which this client last saw each task. */
  lastSeenTaskStates: Map<string, TaskState | undefined>;
}

export class NoProject extends Refusal {
  constructor() {
    super('there is no Forge project here', 'Call forge_init, or run `forge init`, to start one.');
  }
}

export function inProject<Result>({ cwd }: Context, work: (project: Project) => Result): Result {
  const place = findPlace(cwd);
  if (!place) throw findRefusedMemory(cwd) ?? new NoProject();
  if (readState(place)?.off)
    throw new Refusal('the user has turned Forge off in this project', 'They can turn it on with `forge init`.');
  return withProject(cwd, ({ message }) => console.error(`forge: turns are waiting, because ${message}.`), work);
}
