// Reads the latest exchanges on a branch: each prompt with the reply, the edits and the plan that followed it.

import { removeNotes } from '../../../facts/notes/parse';
import { factById } from '../../../facts/tables/facts';
import { quoteTurns } from '../../../facts/turns/exchanges';
import { takeEnd } from '../../../lib/text/display';
import { END_OF_TIME } from '../../../store/clock';
import type { Database } from '../../../store/database';
import { listSessionIdsOnBranch, listTurnsOnBranch } from '../../../store/session-branches';
import { listEdits, sessionById } from '../../../store/sessions';
import { readHandedTaskId, type Session, type Turn } from '../../../store/turn';
import { quoteForBranch } from '../other-branches';

export interface Exchange {
  sessionId: string;
  promptKey: string;
  /** As the record quotes it. */
  prompt: string;
  /** The end of the agent's last reply, without its notes. Undefined if the turn was interrupted. */
  reply: string | undefined;
  /** The time of the reply, or else of the prompt. */
  at: string;
  /** Newest first. A file counts only for the last exchange of the session that edited it. */
  files: string[];
  plan: Turn | undefined;
}

interface View {
  branch: string | null;
  /** If it is another, the sentences that were meant for `branch` alone are cut. */
  readersBranch: string | null;
}

const MAX_SESSIONS = 20;
const REPLY_CHARACTERS = 2000;

/** About `limit` exchanges of the sessions that `counts` accepts, in the order of those sessions, oldest first. */
export function readExchanges(
  db: Database,
  { branch, readersBranch }: View,
  limit: number,
  counts: (session: Session) => boolean,
): Exchange[] {
  const exchanges: Exchange[] = [];
  for (const sessionId of listSessionIdsOnBranch(db, branch, MAX_SESSIONS)) {
    const session = sessionById(db, sessionId);
    if (session && counts(session))
      exchanges.unshift(...readSession(db, sessionId, { branch, readersBranch }, limit - exchanges.length));
    if (exchanges.length >= limit) break;
  }
  return exchanges;
}

function readSession(db: Database, sessionId: string, { branch, readersBranch }: View, limit: number): Exchange[] {
  const turns = listTurnsOnBranch(db, { sessionId, branch }, ['prompt', 'handoff', 'plan', 'reply'], limit);
  const prompts = turns.filter(({ kind }) => kind === 'prompt' || kind === 'handoff');
  const quoted = branch === readersBranch ? quoteTurns(db, prompts) : quoteForBranch(db, prompts, readersBranch);
  const edits = listEdits(db, sessionId);
  return prompts.flatMap((prompt, index) => {
    const text = prompt.kind === 'handoff' ? describeHandedTask(db, prompt) : quoted[index]?.text;
    if (!text) return [];
    const next = prompts[index + 1];
    const following = turns.slice(turns.indexOf(prompt) + 1, next && turns.indexOf(next));
    const reply = following.findLast(({ kind }) => kind === 'reply');
    const until = reply?.at ?? next?.at ?? END_OF_TIME;
    return {
      sessionId,
      promptKey: prompt.key,
      prompt: text,
      reply: reply && takeEnd(removeNotes(reply.text), REPLY_CHARACTERS),
      at: (reply ?? prompt).at,
      files: edits.filter(({ at }) => at >= prompt.at && at <= until).map(({ path }) => path),
      // A plan that was approved before the first prompt that is read still governs what follows.
      plan: (index === 0 ? turns.slice(0, next && turns.indexOf(next)) : following).findLast(
        ({ kind }) => kind === 'plan',
      ),
    };
  });
}

/** A hand-off stands in for the request of a session that Forge launched. */
export function describeHandedTask(db: Database, turn: Turn): string | undefined {
  const task = factById(db, readHandedTaskId(turn));
  return task && task.status !== 'forgotten' ? `Task ${task.id}, handed off through Forge: ${task.text}` : undefined;
}
