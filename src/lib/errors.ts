import { asFault } from '../store/faults';

/** Something the user can put right. The message names the cause, and `cure` what to do. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly cure: string,
  ) {
    super(message);
  }
}

/** Any error, as a cause and a cure. */
export function explained(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  const { path, code } = error as NodeJS.ErrnoException;
  if (!path) return asFault(error);
  return new Refusal(
    `cannot write ${path.replace(/\.\d+\.tmp$/, '')} (${code})`,
    'Check its permissions and the free space, then try again.',
  );
}

export { asFault, Fault } from '../store/faults';
