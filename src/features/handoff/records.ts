// What is known of each hand-off: a folder of small files under FORGE_HOME, each with one writer at a time.
// They hold ids, paths and states, and none of the user's words.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { listFileNames, readIfPresent, writeAtomically } from '../../lib/files/files';
import { WHOLE_ID } from '../../lib/text/hash';
import { parseObject } from '../../lib/text/json';
import { forgeHome } from '../../workspace/locate';

export interface Handoff {
  id: string;
  /** The project's main checkout. */
  root: string;
  taskId: string;
  /** The target's key. */
  agent: string;
  branch: string;
  /** The branch that the hand-off's branch starts from, or a commit. */
  base: string;
  worktree: string;
  createdAt: string;
  /** The process that is about to launch the agent. It holds a place among the running agents until it has. */
  starterPid?: number;
  /** The tmux server that the agent was last launched in. */
  socket?: string;
}

export interface LastHook {
  at: string;
  /** Every session that the agent has had, the latest last. */
  sessionIds: string[];
  activity: 'idle' | 'working' | 'ended';
}

export interface MessageRecord {
  /** `unconfirmed`: the agent has it, as an argument or a paste, but Forge has not seen it submitted. */
  state: 'waiting' | 'unconfirmed' | 'submitted' | 'not_sent';
  at: string;
  /** Recognises the same text while it waits. */
  digest?: string;
  reason?: string;
}

interface Files {
  handoff: Handoff;
  hook: LastHook;
  exit: { code: number | null };
  [message: `message-${string}`]: MessageRecord;
}

/** A file that says something by being there. */
type Mark = 'started' | 'stopped' | `seen-${string}`;

export function handoffsFolder(): string {
  return join(forgeHome(), 'handoffs');
}

export function isHandoffId(text: string): boolean {
  return WHOLE_ID.test(text);
}

export function readRecord<Name extends keyof Files>(id: string, name: Name): Files[Name] | undefined {
  return parseObject(readIfPresent(join(handoffsFolder(), id, `${name}.json`)) ?? '') as Files[Name] | undefined;
}

export function writeRecord<Name extends keyof Files>(id: string, name: Name, value: Files[Name]): void {
  mkdirSync(join(handoffsFolder(), id), { recursive: true, mode: 0o700 });
  writeAtomically(join(handoffsFolder(), id, `${name}.json`), JSON.stringify(value), 0o600);
}

export function hasMark(id: string, mark: Mark): boolean {
  return existsSync(join(handoffsFolder(), id, mark));
}

/** Returns false if the mark was there already. */
export function setMark(id: string, mark: Mark): boolean {
  try {
    writeFileSync(join(handoffsFolder(), id, mark), '', { flag: 'wx' });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  }
}

/** Those of all the user's projects, newest first. */
export function listHandoffs(): Handoff[] {
  return listFileNames(handoffsFolder())
    .filter(isHandoffId)
    .flatMap((id) => readRecord(id, 'handoff') ?? [])
    .sort((a, b) => b.createdAt.localeCompare(a.createdAt));
}

/** Oldest first. The initial message has the hand-off's own id. */
export function listWaitingMessages(id: string): (MessageRecord & { messageId: string })[] {
  return listFileNames(join(handoffsFolder(), id))
    .flatMap((name) => {
      const messageId = /^message-(\w+)\.json$/.exec(name)?.[1];
      const record = messageId && readRecord(id, `message-${messageId}`);
      return record && record.state === 'waiting' ? { ...record, messageId } : [];
    })
    .sort((a, b) => Number(b.messageId === id) - Number(a.messageId === id) || a.at.localeCompare(b.at));
}
