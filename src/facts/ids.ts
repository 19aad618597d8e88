import { fingerprint, shortId } from '../lib/text/hash';
import type { Database } from '../store/database';
import type { Source } from './facts';
import { hasEvents } from './tables/events';

/** Tries `makeId(0)`, `makeId(1)` and so on, until an id has no events in the log or is the caller's own. */
export function findUnusedId(
  db: Database,
  makeId: (attempt: number) => string,
  isOwn?: (id: string) => boolean,
): string {
  for (let attempt = 0; ; attempt++) {
    const id = makeId(attempt);
    if (!hasEvents(db, id) || isOwn?.(id)) return id;
  }
}

/** Each call of the result gives another unused id, even before the earlier ones are in the log. */
export function createIdMaker(db: Database, seed: string): () => string {
  let count = 0;
  return () => findUnusedId(db, () => shortId(`${seed}\n${count++}`));
}

type PromptIds = Pick<Source, 'sessionId' | 'promptId'>;

/** The `/forge` command that this process carries out, if it is one. */
let chatCommand: (PromptIds & { change: string }) | undefined;

/** From now on, this process's changes come from that prompt and are one change. Returns its key. */
export function attributeChanges(prompt: PromptIds): string {
  chatCommand = { ...prompt, change: stampChange().change };
  return chatCommand.change;
}

/** The prompt that the running command was typed in. Both ids are null for a terminal. */
export function promptOfCommand(): PromptIds {
  return { sessionId: chatCommand?.sessionId ?? null, promptId: chatCommand?.promptId ?? null };
}

/** Makes the unique `change` and the time that all the events of one command share. */
export function stampChange(): { change: string; at: string } {
  const at = new Date().toISOString();
  return { change: chatCommand?.change ?? fingerprint(`${at} ${process.pid} ${process.hrtime.bigint()}`), at };
}
