// What Forge takes from a host's transcript, whatever its format.

import type { TaskState } from '../facts/facts';
import type { Note } from '../facts/notes/parse';
import type { Abandoned } from '../facts/turns/authorship';
import type { Line } from '../lib/files/json-lines';
import { asText, type JsonObject } from '../lib/text/json';
import type { TurnKind } from '../store/turn';

/** Something in a transcript row that matters to the memory. */
export type Finding =
  | { type: 'turn'; kind: TurnKind; text: string }
  /** A prompt that looked typed to the hook, but that a program wrote. */
  | { type: 'machine-prompt'; text: string }
  /** A hook refused a prompt. The text is empty if the client left it out. */
  | { type: 'blocked'; text: string }
  | { type: 'manual-compaction' }
  /** A compaction has finished, and no event follows it. The next prompt or tool event carries the brief. */
  | { type: 'brief-due' }
  /** The next prompt continues from an earlier point of the conversation. */
  | ({ type: 'rewind' } & Abandoned)
  /** The session was forked from another, whose rows it does not repeat. */
  | { type: 'fork'; parentId: string }
  /** A message typed during a turn, which older clients show only as it leaves their queue. */
  | { type: 'dequeued'; text: string }
  /** From any of the agent's messages, also one that a tool call follows, or from a summary. */
  | { type: 'notes'; notes: Note[]; author: 'agent' | 'summariser' }
  | { type: 'edit'; path: string }
  /** The file of the plan that was just approved. */
  | { type: 'plan-file'; path: string }
  /** A shell command that ran to its end. */
  | { type: 'command'; command: string; succeeded: boolean }
  | { type: 'todo'; key: string; subject?: string; state?: TaskState }
  | { type: 'todo-list'; items: { subject: string; state: TaskState }[] };

export type TranscriptEntry = Finding & { rowId: string; promptId: string | null; at: string; isHeadless?: true };

/** `other` holds no conversation. `unknown` is JSON of a shape that the reader does not know, which doctor reports. */
export type RowKind = 'conversation' | 'sidechain' | 'other' | 'unknown' | 'unreadable';

/** For a reader that starts in the middle of a file: the previous reader's `tip`, and the lines before the start. */
export interface ResumePoint {
  tip: string | null;
  earlierLines: () => Iterable<string>;
}

/** Turns a transcript's lines, fed in order, into entries. */
export interface TranscriptReader {
  /** `fallbackId` identifies a row that has no id of its own. */
  feed(line: string, fallbackId: string): RowKind;
  /** Removes and returns the entries that no later row can change. */
  takeSettled(): TranscriptEntry[];
  /** Removes and returns all entries, as at the end of the file. */
  take(): TranscriptEntry[];
  /** How many entries are settled. */
  readonly size: number;
  /** No reply or edit is pending, so reading can stop here and continue later. */
  readonly atRest: boolean;
  /** The row that the next reader continues from. */
  readonly tip: string | null;
  /** The prompt that is being answered. */
  readonly promptId: string | null;
  /** The git branch that the latest row names. */
  readonly branch: string | null;
}

/** What one row says about the session that it belongs to. */
export interface RowHeader {
  sessionId: string | undefined;
  cwd: string | undefined;
  at: string | undefined;
  isInSubagentFile: boolean;
}

export interface TranscriptCandidate {
  path: string;
  /** Whether the file's location alone ties it to the project, for a session whose `cwd` is unknown or elsewhere. */
  belongsByLocation(cwd: string | undefined): boolean;
}

export interface DatabaseSession {
  sessionId: string;
  cwd: string;
  /** The time of its first message, which a fork shares with its parent. */
  startedAt: string;
  createdMs: number;
  bytes: number;
}

/** One file that holds the sessions of all projects. */
interface TranscriptDatabase {
  /** The sessions that started in a wanted folder. Undefined if the file is not such a database. */
  listSessions(path: string, isWanted: (cwd: string) => boolean): DatabaseSession[] | undefined;
  /** A session as lines for the format's reader. `offset` is 0, or the `end` of a line that was read before. */
  readLines(path: string, sessionId: string, offset: number): Iterable<Line>;
}

export interface TranscriptFormat {
  /** For a client that does not keep each session in a JSON Lines file. */
  database?: TranscriptDatabase;
  /** `now` dates the rows before the first that has a time. `path` is for a session that spans several files. */
  createReader(promptId: string | null, now: string, resumePoint?: ResumePoint, path?: string): TranscriptReader;
  /** Undefined if the row is not of this format. */
  readHeader(row: JsonObject, path: string): RowHeader | undefined;
  /** Where the client keeps its transcripts. */
  folders(): string[];
  findBySession(sessionId: string): string | undefined;
  /** The transcripts of the sessions that may have started in one of these checkouts. */
  listCandidates(checkouts: string[]): TranscriptCandidate[];
}

export interface TranscriptFile {
  path: string;
  format: TranscriptFormat;
}

/** Times are compared as text, which holds only for four-digit years. */
export const LATEST_TIME = Date.UTC(9000, 0);

export function readTimestamp(row: JsonObject): string | undefined {
  const time = Date.parse(asText(row.timestamp) ?? '');
  return time > 0 && time < LATEST_TIME ? new Date(time).toISOString() : undefined;
}
