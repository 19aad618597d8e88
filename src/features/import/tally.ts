import type { Turn } from '../../store/turn';
import type { ErasedByImport } from '../purge/imported';

/** Why a line or a turn was left out, as the report words it. */
export const REASONS = {
  known: 'turns that were already in the memory',
  purged: 'turns and facts that you purged',
  machine: 'prompts that a machine wrote',
  sidechain: 'rows of subagents',
  other: 'bookkeeping rows, or rows of unknown types',
  unreadable: 'lines that are not valid JSON',
  invalid: 'records with a missing or wrong field',
  tooLarge: 'lines too large to read',
  unfinished: 'half-written last lines',
} as const;

export type Reason = keyof typeof REASONS;

export class Tally {
  bytesRead = 0;
  turns = 0;
  compactions = 0;
  readonly sessions = new Set<string>();
  readonly factIds = new Set<string>();
  readonly erased: ErasedByImport = { facts: new Set(), turns: new Set(), events: 0, filesLeft: new Set() };
  readonly skipped: Partial<Record<Reason, number>> = {};
  /** The first damaged line of each file. */
  readonly damage = new Map<string, number>();

  addTurn({ sessionId, kind }: Turn): void {
    this.turns++;
    if (sessionId) this.sessions.add(sessionId);
    if (kind === 'summary') this.compactions++;
  }

  /** `scrubbed` is false if the bytes are still in the database file. */
  summariseErased(scrubbed: boolean) {
    const { facts, turns, filesLeft } = this.erased;
    return { facts: facts.size, turns: turns.size, filesLeft: [...filesLeft], scrubbed };
  }

  skip(reason: Reason): void {
    this.skipped[reason] = (this.skipped[reason] ?? 0) + 1;
  }

  skipDamaged(reason: Reason, path: string, line: number): void {
    this.skip(reason);
    if (!this.damage.has(path)) this.damage.set(path, line);
  }
}
