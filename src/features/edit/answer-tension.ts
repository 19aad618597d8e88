import { coversScope, wouldReplaceLocked } from '../../facts/compare/scope';
import type { Draft } from '../../facts/events';
import type { Fact } from '../../facts/facts';
import { normaliseId } from '../../facts/find';
import { factById } from '../../facts/tables/facts';
import { allTensions } from '../../facts/tables/tensions';
import { Refusal } from '../../lib/errors';
import { toOneLine } from '../../lib/text/controls';
import type { Project } from '../../workspace/open';
import { type Change, commitChange } from './change';

/** The locked decision that keeping only `keep` would replace. The user is asked before that. */
export function findLockedLoser({ db }: Project, tensionId: string, keep: string | undefined): Fact | undefined {
  const tension = allTensions(db).find(({ id, status }) => id === normaliseId(tensionId) && status !== 'resolved');
  const keptId = factById(db, normaliseId(keep ?? ''))?.id;
  const kept = tension?.facts.find(({ id }) => id === keptId);
  return kept && tension?.facts.find((other) => wouldReplaceLocked(kept, other));
}

/** With `keep`, the tension's other fact is superseded; without, both stand. */
export function answerTension(project: Project, id: string, type: 'acknowledged' | 'resolved', keep?: string): Change {
  return commitChange(project, () => {
    const tension = allTensions(project.db).find((candidate) => candidate.id === normaliseId(id));
    if (!tension) throw new Refusal(`no tension has the id "${toOneLine(id)}"`, '`forge tensions` shows the ids.');
    if (tension.status === 'resolved' || tension.status === type) return [];
    const answer: Draft = { type, subject: tension.id };
    const [older, newer] = tension.facts;
    if (keep === undefined) {
      if (type !== 'resolved' || !older.sharedIn || !newer.sharedIn) return [answer];
      const keptBeside = [...(newer.keptBeside ?? []), older.id];
      return [answer, { type: 'kept', subject: newer.id, amendment: { keptBeside } }];
    }
    const keptId = factById(project.db, normaliseId(keep))?.id;
    if (keptId !== older.id && keptId !== newer.id)
      throw new Refusal(`"${toOneLine(keep)}" is not part of this tension`, `Keep ${older.id} or ${newer.id}.`);
    const [kept, other] = keptId === older.id ? [older, newer] : [newer, older];
    // An exception takes the wider fact's place only where both hold.
    if (!coversScope(kept, other)) return [answer];
    const amendment = other.sharedIn ? { keptOver: [...new Set(kept.keptOver).add(other.id)] } : undefined;
    return [
      answer,
      { type: 'superseded', subject: other.id, by: kept.id },
      { type: 'kept', subject: kept.id, over: other.id, amendment },
    ];
  });
}
