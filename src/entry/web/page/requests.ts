// Requests to `forge ui`.
const TOKEN_KEY = 'forge-token';

export type Query = Record<string, string | undefined>;

/** The server has stopped, or does not accept this tab's token. */
export class Disconnected extends Error {}

const STOPPED = 'Forge has stopped. Run `forge ui` again, and paste the address that it prints into this tab.';
const NO_TOKEN = 'This tab has no token. Paste the address that `forge ui` printed into this tab.';
const OLD_TOKEN =
  'Forge has been restarted, so this tab has no valid token. Paste the address that `forge ui` printed into this tab.';

/** Used only where the browser allows no storage, and lost at a reload. */
let unstoredToken: string | undefined;

/** Requests wait for this, so that none is sent before a ticket has become a token. */
let ticketExchange: Promise<unknown> | undefined;

/** Takes a token out of the address bar, or a ticket that the server exchanges for one. */
export function takeTokenFromAddress(returnTo = '/'): void {
  const [, kind, secret] = /^#(token|ticket)=(\w+)$/.exec(location.hash) ?? [];
  if (!secret) return;
  history.replaceState(null, '', returnTo);
  if (kind === 'token') storeToken(secret);
  // If the exchange fails, the next request tells the reader what to do.
  else ticketExchange = exchangeTicket(secret).catch(() => {});
}

async function exchangeTicket(ticket: string): Promise<void> {
  const response = await fetch(`/ticket/${ticket}`, { method: 'POST' });
  if (response.ok) storeToken((await response.json()).token);
}

/** In local storage, so that a reload or another tab finds it. */
function storeToken(given: string): void {
  try {
    localStorage.setItem(TOKEN_KEY, given);
  } catch {
    unstoredToken = given;
  }
}

function readToken(): string | null {
  try {
    return unstoredToken ?? localStorage.getItem(TOKEN_KEY);
  } catch {
    return null;
  }
}

export function appendQuery(path: string, query: Query): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

/** Posts `body` if there is one. Throws an error whose message is for the reader. */
export async function request<Answer>(path: string, body?: object): Promise<Answer> {
  await ticketExchange;
  const headers = { authorization: `Bearer ${readToken()}` };
  const sent = body && { method: 'POST', body: JSON.stringify(body) };
  const response = await fetch(`/api/${path}`, { headers, ...sent }).catch(() => {
    throw new Disconnected(STOPPED);
  });
  if (response.status === 401) throw new Disconnected(readToken() ? OLD_TOKEN : NO_TOKEN);
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}
