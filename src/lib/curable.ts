import { Refusal } from './errors';

/** A problem that `forge doctor --fix` can repair without losing anything. */
export class Curable extends Refusal {
  constructor(
    message: string,
    readonly fix: () => string,
    cure = 'Run `forge doctor --fix`.',
  ) {
    super(message, cure);
  }
}

/** Something that works as it is, and that `forge doctor --fix` can improve. */
export class Improvable extends Curable {}
