/** Why a file that a person may have edited cannot be used. */
export class Unreadable extends Error {}

/** Words any error as the reason why a file was skipped, so that the caller can go on to the next file. */
export function describeReadError(error: unknown): string {
  if (error instanceof Unreadable) return error.message;
  return `it cannot be read (${(error as NodeJS.ErrnoException).code ?? (error as Error).name})`;
}
