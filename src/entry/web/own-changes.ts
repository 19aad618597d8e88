import { randomUUID } from 'node:crypto';
import { markNotesAnswered } from '../../features/browse/refused-notes';
import type { Undoable } from '../../features/browse/shapes';
import { describeChanges, undoChanges } from '../../features/edit/undo-chosen';
import { type FileChange, revertShare } from '../../features/sharing/revertible-share';
import { Refusal } from '../../lib/errors';
import { formatCount } from '../../lib/text/display';
import type { Project } from '../../workspace/open';

/** All that one action wrote. */
export interface Writes {
  /** The keys of its changes in the log. */
  changes: string[];
  files?: FileChange[];
  /** The keys of the refused notes that it answered. */
  notes?: string[];
}

/** The actions taken through this server, which are all that it will undo. */
export class OwnChanges {
  private readonly actions = new Map<string, Writes>();

  /** Returns the id by which the action is undone, or null if it wrote nothing. */
  add(writes: Writes): string | null {
    if (writes.changes.length === 0 && !writes.notes?.length) return null;
    const id = randomUUID();
    this.actions.set(id, writes);
    return id;
  }

  findLastUndoable(project: Project): Undoable | undefined {
    for (const [change, { changes, notes = [] }] of [...this.actions].reverse()) {
      if (changes.length === 0) return { change, event: 'dismissed', text: formatCount(notes.length, 'refused note') };
      const described = describeChanges(project, changes);
      if (described) return { change, ...described };
    }
    return undefined;
  }

  undo(project: Project, id: string): void {
    const writes = this.actions.get(id);
    if (!writes) throw new Refusal('that change was not made on this page', 'See `forge undo`.');
    try {
      revert(project, writes);
    } catch (error) {
      // A refused undo will always be refused, and would block the earlier changes. A locked store can be tried again.
      if (error instanceof Refusal) this.actions.delete(id);
      throw error;
    }
    this.actions.delete(id);
  }
}

function revert(project: Project, { changes, files, notes }: Writes): void {
  if (files) revertShare(project, files, () => undoChanges(project, changes));
  else if (changes.length > 0) undoChanges(project, changes);
  if (notes) markNotesAnswered(project, notes, false);
}
