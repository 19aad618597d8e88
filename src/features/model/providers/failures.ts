import { toOneLine } from '../../../lib/text/controls';
import { shorten } from '../../../lib/text/display';
import type { Answer, Failure } from './provider';

const RETRIED = 'It is tried again by itself.';
const OTHER_MODEL = 'If it goes on, set FORGE_FAST_MODEL and FORGE_QUALITY_MODEL to other models.';

export const REFUSED: Failure = { cause: 'the model refused to answer', cure: OTHER_MODEL };
export const CUT_OFF: Failure = { cause: "the model's answer was cut off", cure: OTHER_MODEL };
export const MALFORMED: Failure = { cause: "the model's answer was not in the form asked for", cure: OTHER_MODEL };
export const TIMED_OUT: Failure = {
  cause: 'the model did not answer in time',
  cure: 'For a slow model, raise FORGE_LLM_TIMEOUT.',
};
export const UNREACHABLE: Failure = {
  cause: 'the provider could not be reached',
  cure: 'Check the network, the base URL and any proxy.',
};
export const NO_CREDIT: Failure = {
  cause: 'the account has no credit left, or has reached its spending limit',
  cure: 'Add credit or raise the limit with the provider.',
  needsUser: true,
};

const BILLING_ERROR = /insufficient_quota|credit.balance|billing_(?:error|hard_limit|not_active)|(?:spend|usage)_limit/;
const MODEL_ERROR = /model_(?:not_found|decommissioned|deprecated|retired)/;

/** The failure that one of Anthropic's stop reasons means. The answer is then discarded, even if it looks valid. */
export function classifyStopReason(reason: unknown): Failure | undefined {
  if (reason === 'refusal') return REFUSED;
  if (reason === 'max_tokens' || reason === 'model_context_window_exceeded') return CUT_OFF;
  return !reason || reason === 'end_turn' || reason === 'tool_use' ? undefined : MALFORMED;
}

export function parseAnswer(text: string | null | undefined, tokens: number): Answer {
  try {
    // Local models often fence their JSON even when they are given a schema.
    return { value: JSON.parse((text ?? '').trim().replace(/^```(?:json)?|```$/g, '')), tokens };
  } catch {
    return { failure: MALFORMED, tokens };
  }
}

/** Both SDKs put the response's `status`, `headers` and body, as `error`, on their errors. */
export function classifyRequestError(error: unknown, timeout: AbortSignal, model: string): Failure {
  if (timeout.aborted) return TIMED_OUT;
  const { status, headers, error: body = '' } = error as { status?: number; headers?: Headers; error?: unknown };
  if (status && BILLING_ERROR.test(JSON.stringify(body))) return NO_CREDIT;
  if (status && MODEL_ERROR.test(JSON.stringify(body))) return describeMissingModel(model, status);
  if (status) return classifyStatus(status, model, readRetryAfterMs(headers));
  return error instanceof SyntaxError || error instanceof TypeError ? MALFORMED : UNREACHABLE;
}

export function classifyStatus(status: number, model: string, retryAfterMs: number | undefined): Failure {
  const formatCause = (what: string) => `the provider ${what} (HTTP ${status})`;
  if (status === 401 || status === 403)
    return { cause: formatCause('refused the key'), cure: 'Check the API key or the login.', lasting: true };
  if (status === 402) return NO_CREDIT;
  if (status === 404 || status === 410) return describeMissingModel(model, status);
  if (status === 429) return { cause: formatCause('is limiting requests'), cure: RETRIED, retryAfterMs };
  if (status >= 500 || status === 408 || status === 409)
    return { cause: formatCause(status === 529 ? 'is overloaded' : 'failed'), cure: RETRIED, retryAfterMs };
  const cure = "Check FORGE_FAST_MODEL, FORGE_QUALITY_MODEL, the base URL and the account's credit.";
  return { cause: formatCause('rejected the request'), cure, lasting: true };
}

function describeMissingModel(model: string, status: number): Failure {
  return {
    cause: `the model ${shorten(toOneLine(model), 80)} is retired, or the provider does not have it (HTTP ${status})`,
    cure: 'Set FORGE_FAST_MODEL and FORGE_QUALITY_MODEL to models that it has, or upgrade Forge. Check the base URL too.',
    needsUser: true,
  };
}

/** Retry-After holds seconds or a date. */
function readRetryAfterMs(headers: Headers | undefined): number | undefined {
  const value = headers?.get('retry-after') ?? '';
  const delay = Number(headers?.get('retry-after-ms')) || Number(value) * 1000 || Date.parse(value) - Date.now();
  return delay > 0 ? delay : undefined;
}
