// Keeps what belongs to other branches out of a brief.

import { listBranchClauses } from '../../facts/extract/limits';
import type { Citation } from '../../facts/tables/events';
import { citationsOf, type QuotedTurn, quoteTurns } from '../../facts/turns/exchanges';
import { isTrunk } from '../../lib/text/trunk-names';
import type { Database } from '../../store/database';
import { branchesOfTurns } from '../../store/session-branches';
import type { Turn } from '../../store/turn';

/** The branch that a brief is for, among the repository's others. */
export interface Branches {
  current: string | null;
  exists: (name: string) => boolean;
}

/** Whether work on this branch is none of the reader's. Work on the trunk, or on a deleted branch, concerns everyone. */
export function isSideBranch(name: string | null | undefined, { current, exists }: Branches): boolean {
  return typeof name === 'string' && name !== current && !isTrunk(name) && exists(name);
}

/** Quotes turns for a reader on `branch`. */
export function quoteForBranch(db: Database, turns: Turn[], branch: string | null): (QuotedTurn | undefined)[] {
  const citations = citationsOf(db, turns);
  return quoteTurns(db, cutOtherBranches(db, turns, citations, branch), citations);
}

/** Puts "…" for each sentence that was meant for another branch. A turn that has none is returned as it is. */
export function cutOtherBranches(db: Database, turns: Turn[], citations: Citation[], branch: string | null): Turn[] {
  const cited = citations.filter((citation) => citation.branch !== null && citation.branch !== branch);
  const branches = branchesOfTurns(db, turns);
  return turns.map((turn) => {
    const saidOn = branches.get(turn.key) ?? null;
    const limited = saidOn === branch ? [] : listBranchClauses(turn.text, saidOn).map(({ text }) => text);
    const sentences = [
      ...limited,
      ...cited.flatMap((citation) => (citation.turn === turn.key && citation.quote) || []),
    ];
    if (sentences.length === 0) return turn;
    return { ...turn, text: sentences.reduce((text, sentence) => text.replaceAll(sentence, '…'), turn.text) };
  });
}
