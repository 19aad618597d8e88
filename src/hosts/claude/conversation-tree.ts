// A transcript is a tree: each row names its parent. After a rewind the next prompt hangs from an earlier row,
// and the prompts that it does not descend from are abandoned. Parallel tool results branch too, but hold no prompt.
import type { Abandoned } from '../../facts/turns/authorship';
import { asText, type JsonObject } from '../../lib/text/json';

interface Row {
  /** Null at the start of the conversation, and undefined if it is not known. */
  parent: string | null | undefined;
  isPrompt: boolean;
  isAnswer: boolean;
}

export class ConversationTree {
  private readonly rows = new Map<string, Row>();
  private lastRow: string | null;

  /** `latestPrompt`: when reading starts mid-file, the last prompt before that point, or a row that descends from it. */
  constructor(private latestPrompt: string | null) {
    this.lastRow = latestPrompt;
  }

  add(row: JsonObject, isPrompt: boolean): void {
    const id = asText(row.uuid);
    if (!id) return;
    // A compaction starts a new tree, but the conversation goes on.
    const isCompaction = row.subtype === 'compact_boundary' || row.isCompactSummary === true;
    const parent = isCompaction ? undefined : readParent(row);
    this.insert(id, { parent, isPrompt, isAnswer: row.type === 'assistant' });
  }

  /** Adds the rows of a tree that was read from a later part of the file. */
  append(later: ConversationTree): void {
    for (const [id, row] of later.rows) this.insert(id, row);
  }

  /** Whether a row that is about to be added descends from the latest prompt, or is known already. */
  continuesWith(row: JsonObject): boolean {
    const parent = readParent(row);
    if (parent === undefined || this.rows.has(asText(row.uuid) ?? '')) return true;
    return this.latestPrompt !== null && this.findPromptAbove(parent) === this.latestPrompt;
  }

  /** The rows that a new prompt abandons. Undefined if there are none, or if a parent link is missing. */
  findAbandoned(row: JsonObject): Abandoned | undefined {
    const kept = this.findPromptAbove(readParent(row));
    if (kept === undefined) return undefined;
    const dropped = new Set<string>();
    for (let prompt: string | null | undefined = this.latestPrompt; prompt !== kept; ) {
      if (!prompt || dropped.has(prompt)) return undefined;
      dropped.add(prompt);
      prompt = this.findPromptAbove(this.rows.get(prompt)?.parent);
    }
    const promptCount = dropped.size;
    for (const [id, { parent }] of this.rows) if (parent && dropped.has(parent)) dropped.add(id);
    // A file in which no row names a parent is a list, not a tree.
    if (promptCount === 0 || (row.parentUuid === null && dropped.size === promptCount)) return undefined;
    return { rowIds: [...dropped], wasAnswered: [...dropped].some((id) => this.rows.get(id)?.isAnswer) };
  }

  /** The last row, if it descends from the latest prompt. The next reading starts from it. */
  get tip(): string | null {
    return this.findPromptAbove(this.lastRow) === this.latestPrompt ? this.lastRow : null;
  }

  private insert(id: string, row: Row): void {
    if (this.rows.has(id)) return;
    this.rows.set(id, { ...row, parent: row.parent === undefined ? (this.lastRow ?? undefined) : row.parent });
    this.lastRow = id;
    if (row.isPrompt) this.latestPrompt = id;
  }

  /** The nearest prompt at or above a row: null if there is none, undefined if a parent link is missing. */
  private findPromptAbove(start: string | null | undefined): string | null | undefined {
    let id = start;
    for (let steps = 0; steps <= this.rows.size; steps++) {
      if (!id || id === this.latestPrompt) return id;
      const row = this.rows.get(id);
      if (!row) return undefined;
      if (row.isPrompt) return id;
      id = row.parent;
    }
    return undefined;
  }
}

/** Only null starts the conversation anew. A damaged link must not, since that would abandon every prompt before it. */
function readParent({ parentUuid }: JsonObject): Row['parent'] {
  return parentUuid === null ? null : asText(parentUuid);
}
