import { shortId } from '../lib/text/hash';

const SPEAKERS = {
  prompt: 'user',
  feedback: 'user',
  answer: 'user',
  reply: 'agent',
  question: 'agent',
  plan: 'agent',
  summary: 'agent',
  handoff: 'agent',
} as const satisfies Record<string, Speaker>;

export type TurnKind = keyof typeof SPEAKERS;
export const USER_TURNS: TurnKind[] = ['prompt', 'feedback', 'answer'];
export const TURN_KINDS = Object.keys(SPEAKERS) as TurnKind[];

/**
 * A span of a user's turn, and the probability that it says something lasting. The highest score ranks the turn for the record.
 * Formats 1 and 2 scored sentences; now one span covers the turn.
 */
type Highlight = [start: number, end: number, score: number];

export interface Turn {
  key: string;
  sessionId: string | null;
  promptId: string | null;
  kind: TurnKind;
  text: string;
  at: string;
  highlights: Highlight[];
}

export const END_REASONS = ['explicit_close', 'time_gap'] as const;
export type EndReason = (typeof END_REASONS)[number];

export interface Session {
  id: string;
  startedAt: string;
  lastAt: string;
  /** Null while the session is open. */
  endReason: EndReason | null;
  branch: string | null;
  /** The session that it was forked from. */
  parentId: string | null;
}

/** MCP names no session, so Forge makes up ids of this form. */
export const MCP_SESSION_PREFIX = 'mcp-';

export function hostSessionId(sessionId: string | null): string | null {
  return sessionId?.startsWith(MCP_SESSION_PREFIX) ? null : sessionId;
}

export function speakerOf(kind: TurnKind): Speaker {
  return SPEAKERS[kind];
}

/** The id that commands show for a turn. It is longer than a fact's id, because nothing checks it for collisions. */
export function turnId(key: string): string {
  return shortId(key, 8);
}

/** The text of a `handoff` turn. It names the task by its id alone, so that purging the task leaves none of its words. */
export function describeHandoff(taskId: string): string {
  return `Forge handed this session the task ${taskId}`;
}

export function readHandedTaskId({ text }: Turn): string {
  return text.split(' ').at(-1) ?? '';
}

export type Speaker = 'user' | 'agent';
