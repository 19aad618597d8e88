import { redact } from '../lib/secrets/redact';
import { toOneLine } from '../lib/text/controls';
import { explainError } from './faults';

/** Any error as "message. cure" on one line. It is redacted, because a message may quote what the user typed. */
export function describeError(error: unknown): string {
  const { message, cure } = explainError(error);
  return toOneLine(redact(`${message}. ${cure}`));
}
