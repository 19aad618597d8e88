/** Why a file that a person may have edited cannot be used. */
export class Unreadable extends Error {}

/** One file must not stop the reading of the others, whatever is wrong with it. */
export function describeReadError(error: unknown): string {
  if (error instanceof Unreadable) return error.message;
  return `it cannot be read (${(error as NodeJS.ErrnoException).code ?? (error as Error).name})`;
}
