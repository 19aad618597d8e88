// Polls the server for changes to the memory, and sends it the reader's actions.
import { createContext } from 'preact';
import { useCallback, useContext, useEffect, useRef, useState } from 'preact/hooks';
import type { Overview } from '../../../features/browse/shapes';
import type { Action } from '../actions';
import { appendQuery, type Query, request } from './requests';

const POLL_MS = 2000;

export interface Notice {
  text: string;
  isError?: boolean;
  /** The change that it reports. */
  change?: string;
}

interface Memory {
  overview?: Overview;
  /** Sends the action, and resolves to whether it worked. If so, `done` is shown as a notice. */
  act(action: Action, done: string): Promise<boolean>;
}

export const MemoryContext = createContext<Memory>({ act: async () => false });

export function useAct(): Memory['act'] {
  return useContext(MemoryContext).act;
}

export function useMemory(notify: (notice: Notice) => void): Memory & { fault?: string } {
  const [state, setState] = useState<{ overview?: Overview; fault?: string }>({});
  const latestRequest = useRef(0);
  const isActing = useRef(false);

  const refresh = useCallback(async () => {
    const requestNumber = ++latestRequest.current;
    const next = await request<Overview>('overview').then(
      (overview) => ({ overview, fault: undefined }),
      ({ message }: Error) => ({ fault: message }),
    );
    if (requestNumber !== latestRequest.current) return;
    setState((old) => (JSON.stringify({ ...old, ...next }) === JSON.stringify(old) ? old : { ...old, ...next }));
  }, []);

  useEffect(() => {
    let timer: number;
    const poll = async () => {
      if (!document.hidden || latestRequest.current === 0) await refresh();
      timer = setTimeout(poll, POLL_MS);
    };
    poll();
    return () => clearTimeout(timer);
  }, [refresh]);

  const act: Memory['act'] = async (action, done) => {
    // A double click must not make a second change.
    if (isActing.current) return false;
    isActing.current = true;
    const notice = await request<{ change: string | null; restored?: string[] }>('actions', action).then(
      ({ change, restored = [] }): Notice =>
        change
          ? { text: [done, ...restored.map((text) => `Restored: ${text}`)].join(' '), change }
          : { text: 'Nothing changed: it is so already.' },
      ({ message }: Error): Notice => ({ text: message, isError: true }),
    );
    await refresh();
    isActing.current = false;
    notify(notice);
    return !notice.isError;
  };
  return { ...state, act };
}

/** An answer of the server's, fetched again whenever the memory changes. The last one stays until the next comes. */
export function useApiAnswer<Answer>(name: string, query: Query): { answer?: Answer; error?: string } {
  const revision = useContext(MemoryContext).overview?.revision;
  const path = appendQuery(name, query);
  const [state, setState] = useState<{ answer?: Answer; error?: string }>({});
  useEffect(() => {
    if (revision === undefined) return;
    let isWanted = true;
    const load = async () => {
      if (!isWanted) return;
      const next = await request<Answer>(path).then(
        (answer) => ({ answer }),
        ({ message }: Error) => ({ error: message }),
      );
      if (isWanted) setState(next);
      if ('error' in next) setTimeout(load, POLL_MS);
    };
    load();
    return () => {
      isWanted = false;
    };
  }, [path, revision]);
  return state;
}
