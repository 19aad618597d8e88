// Requests to `forge ui`.
const TOKEN_KEY = 'forge-token';

export type Query = Record<string, string | undefined>;

/** Used only where the browser allows no storage, and lost at a reload. */
let unstoredToken: string | undefined;

/** Moves a token out of the address bar, to where a reload or another tab finds it. It dies with its server. */
export function takeToken(): void {
  const given = /^#token=(\w+)$/.exec(location.hash)?.[1];
  if (!given) return;
  history.replaceState(null, '', '/');
  try {
    localStorage.setItem(TOKEN_KEY, given);
  } catch {
    unstoredToken = given;
  }
}

function token(): string | null {
  try {
    return unstoredToken ?? localStorage.getItem(TOKEN_KEY);
  } catch {
    return null;
  }
}

export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

/** Posts `body` if there is one. Throws an error whose message is for the reader. */
export async function request<Answer>(path: string, body?: object): Promise<Answer> {
  const headers = { authorization: `Bearer ${token()}` };
  const sent = body && { method: 'POST', body: JSON.stringify(body) };
  const response = await fetch(`/api/${path}`, { headers, ...sent }).catch(() => {
    throw new Error('Forge has stopped. Run `forge ui` again, and open the address that it prints.');
  });
  if (response.status === 401)
    throw new Error('This tab has no valid token. Open the address that `forge ui` printed.');
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}
