import type { Speaker } from '../store/turn';

export const KINDS = ['goal', 'constraint', 'rejection', 'lesson', 'decision', 'task', 'exploration'] as const;
export const CATEGORIES = ['technical', 'product', 'business', 'market', 'operational', 'brand'] as const;
export const PRIORITIES = ['low', 'normal', 'high'] as const;
export const TASK_STATES = ['pending', 'in_progress', 'done', 'dropped'] as const;
export const STRENGTHS = ['hard', 'soft'] as const;
export const COMMITMENTS = ['locked', 'decided', 'leaning', 'exploring'] as const;
export const SCOPES = ['categorical', 'conditional', 'deferred'] as const;

/** How a fact came about: said outright, written as a note and checked, entered with a command, or found by the agent. */
export const ORIGINS = ['outright', 'note', 'entered', 'learned'] as const;

/** The limit for a fact that is entered by hand. An extracted one is far shorter. */
export const MAX_ENTERED_CHARACTERS = 2000;

export type Kind = (typeof KINDS)[number];
export type Category = (typeof CATEGORIES)[number];
type Priority = (typeof PRIORITIES)[number];
export type TaskState = (typeof TASK_STATES)[number];
export interface Source {
  sessionId: string | null;
  promptId: string | null;
  speaker: Speaker;
  at: string;
  /** Who shared it, if it came from a file in the repository. */
  author?: string;
}

/** Where a fact holds, if that is not the whole repository. */
export interface AppliesTo {
  /** A folder or file, from the checkout's root, with forward slashes. */
  path?: string;
  branch?: string;
  /** In all the user's projects. Such a fact is stored in Forge's home folder, and has no path or branch. */
  everywhere?: true;
}

/** Where and for whom a fact holds. Without either field, that is the whole repository and its team. */
export interface Scope {
  appliesTo?: AppliesTo;
  /** It is the user's own preference, and is never shared. Only an edit that takes this away says false. */
  personal?: boolean;
}

/** The content of a fact, without its id, status and source. */
export interface Statement extends Scope {
  kind: Kind;
  /** Worded so that it makes sense without the conversation. */
  text: string;
  /** The words that it rests on, verbatim. For a finding, the command that succeeded. */
  quote: string;
  /** From 0 to 1. It is below 1 only for what the agent saved of its own accord, and in facts from formats 1 and 2. */
  confidence: number;
  /** Missing from tasks on the agent's list, shared files, and facts from formats 1 and 2. */
  origin?: (typeof ORIGINS)[number];
  reason?: string;
  /** Decisions and constraints. */
  category?: Category;
  /** Decisions. */
  commitment?: (typeof COMMITMENTS)[number];
  alternatives?: string[];
  /** Constraints. */
  strength?: (typeof STRENGTHS)[number];
  /** Rejections. */
  scope?: (typeof SCOPES)[number];
  condition?: string;
  /** Explorations. */
  options?: string[];
  /** Tasks. */
  state?: TaskState;
  priority?: Priority;
  due?: string;
  /** The branch on which a task came up. Unlike `appliesTo.branch`, it does not hide the task elsewhere. */
  branch?: string;
  /** The wider facts that it makes an exception to, if its note named them. */
  overrides?: string[];
  /** The shared facts that it was kept over, or beside, when a tension was resolved. Its file tells the team. */
  keptOver?: string[];
  keptBeside?: string[];
}

export interface Fact extends Statement {
  id: string;
  status: 'active' | 'superseded' | 'resolved' | 'forgotten';
  source: Source;
  /** How often the user has said it. */
  mentions: number;
  updatedAt: string;
  /** The fact that superseded or settled this one. */
  supersededBy?: string;
  /** The user has reworded it, so its quote may be out of date. */
  edited?: true;
  /** The file that shares it with the team, from the checkout's root. */
  sharedIn?: string;
  /** It came from that file, and is resolved for as long as the file is gone. */
  removed?: true;
  /** Format 1 or 2 inferred it, and nobody has confirmed it. It is listed, but never given to a model. */
  guess?: true;
  /** A finding whose command failed when it last ran. It is listed, but left out of briefs. */
  failing?: true;
}

export const SEVERITIES = ['blocking', 'significant', 'informational'] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface Tension {
  id: string;
  /** The older fact, then the newer. */
  facts: [string, string];
  severity: Severity;
  status: 'active' | 'acknowledged' | 'resolved';
  at: string;
}

const KIND_ALIASES = new Map<string, Kind>([
  ['rule', 'constraint'],
  ['question', 'exploration'],
  ['correction', 'lesson'],
]);

/** Every name that is accepted where a kind is typed. */
export const KIND_NAMES = [...KINDS, ...KIND_ALIASES.keys()];

export function parseKind(name: string): Kind | undefined {
  return KIND_ALIASES.get(name) ?? KINDS.find((kind) => kind === name);
}

/** Whether the agent saved it without words of the user's. Such a fact is never shown or enforced as the user's. */
export function isAgentsOwn(fact: Fact): boolean {
  return fact.source.speaker === 'agent' && fact.kind !== 'task';
}

/** Whether it is from a `learned` note: something that the agent found out by running a command. */
export function isFinding(fact: Fact): boolean {
  return fact.origin === 'learned';
}

/** `branch` is the one that is checked out, or null if there is none. */
export function holdsOnBranch({ appliesTo }: Scope, branch: string | null): boolean {
  return appliesTo?.branch === undefined || appliesTo.branch === branch;
}

export function isApproved(statement: Statement): boolean {
  return statement.commitment === 'decided' || statement.commitment === 'locked';
}

/** A fact's priority for a brief, before its age is counted. */
export function weighFact(fact: Fact): number {
  const approval = fact.commitment === 'locked' ? 2 : fact.commitment === 'decided' ? 1.5 : 0;
  const urgency = fact.priority === 'high' || fact.state === 'in_progress' || fact.due ? 0.3 : 0;
  const repeats = 0.1 * Math.min(fact.mentions - 1, 3);
  return fact.confidence + approval + urgency + repeats + (fact.strength === 'hard' ? 0.1 : 0);
}
