// The edit in progress. It is kept apart from the lists, and in the tab's storage, so that no refresh loses it.
import { useEffect, useState } from 'preact/hooks';
import type { ShownFact } from '../../../features/browse/shapes';
import type { Query } from './requests';

const STORAGE_KEY = 'forge-draft';

export interface Draft {
  /** The fact as it was when editing began. */
  original: ShownFact;
  /** The fields that the reader has touched. */
  changes: Query;
}

let render: ((draft: Draft | undefined) => void) | undefined;

export function setDraft(draft: Draft | undefined): void {
  render?.(draft);
  try {
    if (draft) sessionStorage.setItem(STORAGE_KEY, JSON.stringify(draft));
    else sessionStorage.removeItem(STORAGE_KEY);
  } catch {
    // Where the browser allows no storage, the draft lasts until a reload.
  }
}

function readStoredDraft(): Draft | undefined {
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? 'null') ?? undefined;
  } catch {
    return undefined;
  }
}

/** For the editor alone. */
export function useDraft(): Draft | undefined {
  const [draft, setShown] = useState(readStoredDraft);
  useEffect(() => {
    render = setShown;
  }, []);
  return draft;
}
