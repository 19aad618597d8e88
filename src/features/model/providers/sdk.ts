// What the two SDKs have in common.
import { Agent, fetch, ProxyAgent } from 'undici';
import { classifyRequestError } from './failures';
import type { Answer, Connection, Provider, Question } from './provider';

const LOOPBACK = /^(?:(?:.+\.)?localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])$/;

/** A retry would get past the daily cap, a log could show the key, and a redirect could take it elsewhere. */
export function buildClientOptions({ baseUrl, timeoutMs }: Connection) {
  return {
    baseURL: baseUrl,
    maxRetries: 0,
    logLevel: 'off',
    // The timeout in `addTimeout` comes first.
    timeout: 2 * timeoutMs,
    fetch: fetchWithProxy as unknown as typeof globalThis.fetch,
    fetchOptions: { redirect: 'error' },
  } as const;
}

type AbortableRequest = (question: Question, signal: AbortSignal) => Promise<Answer>;

/** An SDK's own timeout ends when the headers arrive; this one covers the body too. */
export function addTimeout(timeoutMs: number, request: AbortableRequest): Provider {
  return (question) => {
    const signal = AbortSignal.timeout(timeoutMs);
    const toFailure = (error: unknown) => ({ failure: classifyRequestError(error, signal, question.model), tokens: 0 });
    return request(question, signal).catch(toFailure);
  };
}

/** Node's own fetch ignores proxy variables, and gives up after 300 seconds, which a slow model can exceed. */
async function fetchWithProxy(url: string, options: Parameters<typeof fetch>[1]) {
  const uri = findProxy(new URL(url));
  const agent = uri ? new ProxyAgent({ uri, proxyTunnel: false }) : new Agent();
  const dispatcher = agent.compose(
    (dispatch) => (request, handler) => dispatch({ ...request, headersTimeout: 0, bodyTimeout: 0 }, handler),
  );
  return fetch(url, { ...options, dispatcher });
}

/** Unlike undici's EnvHttpProxyAgent, this never sends a request for this machine through a proxy. */
function findProxy({ protocol, hostname, host }: URL): string | undefined {
  const variable = (name: string) => (process.env[name] || process.env[name.toUpperCase()])?.trim();
  const isExempt = (variable('no_proxy') ?? '')
    .toLowerCase()
    .split(/[\s,]+/)
    .map((entry) => entry.replace(/^\*?\./, ''))
    .some((entry) => entry === '*' || [hostname, host].some((name) => `.${name}`.endsWith(`.${entry}`)));
  const proxy = (protocol === 'https:' && variable('https_proxy')) || variable('http_proxy');
  if (!proxy || isExempt || LOOPBACK.test(hostname)) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}
