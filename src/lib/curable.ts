import { Refusal } from './errors';

/** A fault that `--fix` may cure without losing anything. */
export class Curable extends Refusal {
  constructor(
    message: string,
    readonly fix: () => string,
    cure = 'Run `forge doctor --fix`.',
  ) {
    super(message, cure);
  }
}

/** No fault: it works as it is, and `--fix` makes it work better. */
export class Improvable extends Curable {}
