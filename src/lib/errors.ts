/** An error that the user can fix. The message names the cause, and `cure` says what to do. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly cure: string,
  ) {
    super(message);
  }
}
