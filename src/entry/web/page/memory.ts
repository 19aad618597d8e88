// Polls the server for changes to the memory, and sends it the reader's actions.
import { useEffect, useState } from 'preact/hooks';
import type { Outcome, Overview } from '../../../features/browse/shapes';
import { shorten } from '../../../lib/text/display';
import type { Action } from '../actions';
import { formatAmount } from './format';
import { appendQuery, Disconnected, type Query, request } from './requests';

const POLL_MS = 2000;
const MAX_NAMED_RESTORED = 2;

export interface Notice {
  text: string;
  isError?: boolean;
  /** The change that it reports. */
  change?: string;
}

interface State {
  overview?: Overview;
  /** Why the memory cannot be read just now. */
  fault?: string;
  notice?: Notice;
}

/** What to tell the reader once an action has worked. */
export type Done = string | ((count: number) => string);

let state: State = {};
let render: ((state: State) => void) | undefined;
let queue: Promise<unknown> = Promise.resolve();
/** One for each answer that is on the page. */
const reloaders = new Set<() => Promise<void>>();

function update(changes: State): void {
  const next = { ...state, ...changes };
  if (JSON.stringify(next) === JSON.stringify(state)) return;
  state = next;
  render?.(state);
}

/** Actions and polls run one after another, so that quick actions all apply, in order. */
function enqueue<Result>(work: () => Promise<Result>): Promise<Result> {
  const result = queue.then(work);
  queue = result.catch(() => {});
  return result;
}

/** Resolves when the page shows the memory as it is now. */
async function refresh(): Promise<void> {
  const before = state;
  try {
    const overview = await request<Overview>('overview');
    // A failure from the time without a server is no longer true.
    update({ overview, fault: undefined, ...(before.fault && { notice: undefined }) });
    if (before.fault || (before.overview && overview.revision !== before.overview.revision))
      await Promise.all([...reloaders].map((reload) => reload()));
  } catch (error) {
    update({ fault: (error as Error).message });
  }
}

/** For the page's root alone. */
export function useMemory(): State {
  const [shown, setShown] = useState(state);
  useEffect(() => {
    render = setShown;
    let timer: number;
    const poll = async () => {
      if (!document.hidden || !state.overview) await enqueue(refresh);
      timer = setTimeout(poll, POLL_MS);
    };
    poll();
    return () => clearTimeout(timer);
  }, []);
  return shown;
}

/** Resolves when the page shows the result, with `done` as a notice. Rejects with a message for the reader. */
export function send(action: Action, done: Done): Promise<void> {
  return enqueue(() => post(action, done));
}

/** The same, but a failure is shown as a notice too. Resolves to whether the action worked. */
export function act(action: Action, done: Done): Promise<boolean> {
  return send(action, done).then(() => true, reportFailure);
}

/** Takes back the latest change, once the actions that are still on their way have been made. */
export function undo(): void {
  enqueue(async () => {
    const last = state.overview?.undoable;
    if (last) await post({ type: 'undo', id: last.change }, `No longer ${last.event}: ${shorten(last.text, 60)}`);
  }).catch(reportFailure);
}

export function dismissNotice(): void {
  update({ notice: undefined });
}

async function post(action: Action, done: Done): Promise<void> {
  const outcome = await request<Outcome>('actions', action).finally(refresh);
  update({ notice: describeOutcome(outcome, done) });
}

function describeOutcome({ change, count, tensions, restored = [] }: Outcome, done: Done): Notice {
  if (!change) return { text: 'Nothing changed: it is so already.' };
  const sentences = [
    typeof done === 'string' ? done : done(count),
    ...(restored.length > MAX_NAMED_RESTORED
      ? [`That restored ${formatAmount(restored.length, 'earlier fact')}.`]
      : restored.map((text) => `Restored: ${shorten(text, 100)}`)),
    ...(tensions > 0 ? [`That raised ${formatAmount(tensions, 'tension')}.`] : []),
  ];
  return { text: sentences.join(' '), change };
}

function reportFailure(error: Error): false {
  const text = error instanceof Disconnected ? 'That was not saved, because Forge cannot be reached.' : error.message;
  update({ notice: { text, isError: true } });
  return false;
}

/**
 * An answer of the server's, fetched again whenever the memory changes. The last one stays until the next comes,
 * and `isStale` says that it was for another query.
 */
export function useApiAnswer<Answer>(
  name: string,
  query: Query,
): { answer?: Answer; error?: string; isStale: boolean } {
  const path = appendQuery(name, query);
  const [loaded, setLoaded] = useState<{ path?: string; answer?: Answer; error?: string }>({});
  useEffect(() => {
    let latest = 0;
    const load = async () => {
      const number = ++latest;
      const isWanted = () => number === latest && reloaders.has(load);
      try {
        const answer = await request<Answer>(path);
        if (isWanted()) setLoaded({ path, answer });
      } catch (error) {
        // A lost server is reported once, for the whole page.
        if (isWanted() && !(error instanceof Disconnected)) setLoaded({ path, error: (error as Error).message });
        setTimeout(() => isWanted() && load(), POLL_MS);
      }
    };
    reloaders.add(load);
    load();
    return () => void reloaders.delete(load);
  }, [path]);
  return { ...loaded, isStale: loaded.path !== path };
}
