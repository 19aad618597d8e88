/** Something the user can put right. The message names the cause, and `cure` what to do. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly cure: string,
  ) {
    super(message);
  }
}
