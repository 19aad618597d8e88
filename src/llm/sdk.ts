// What the two SDKs have in common.
import { requestFailure } from './failures';
import type { Answer, Provider, Question } from './provider';

/** A retry would get past the daily cap, a log could show the key, and a redirect could take it elsewhere. */
export const CLIENT_OPTIONS = { maxRetries: 0, logLevel: 'off', fetchOptions: { redirect: 'error' } } as const;

/** An SDK's own timeout ends when the headers arrive; this one covers the body too. */
export function timed(
  timeoutMs: number,
  request: (question: Question, signal: AbortSignal) => Promise<Answer>,
): Provider {
  return (question) => {
    const signal = AbortSignal.timeout(timeoutMs);
    return request(question, signal).catch((error: unknown) => requestFailure(error, signal));
  };
}
