// Which facts hold at one place of work, once narrower facts have overridden wider ones.

import type { Database } from '../store/database';
import { isWithinPath, overridesFact } from './compare/scope';
import { type Fact, holdsOnBranch } from './facts';
import { readGlobalFacts } from './global';
import { findExceptionsTo, findFactsAbout, findRelatedFacts } from './tables/facts';

export interface Workplace {
  branch: string | null;
  /** The files or folders that the work is in. With none, a folder's fact may apply, and overrides nothing. */
  paths: string[];
}

// Facts of other branches and folders take up some of a lookup's results.
const SPARE_RESULTS = 6;

/** The facts that these keys fit and that hold at the place: the project's, newest first, and then the global ones. */
export function findFactsInForce(db: Database, keys: string[], limit: number, place: Workplace): Fact[] {
  const holdsHere = (fact: Fact) =>
    holdsOnBranch(fact, place.branch) && (place.paths.length === 0 || place.paths.some((path) => mayBeIn(path, fact)));
  const best = findRelatedFacts(db, keys, limit);
  const own = best.every(holdsHere) ? best : findRelatedFacts(db, keys, limit + SPARE_RESULTS).filter(holdsHere);
  const global = readGlobalFacts((store) => findRelatedFacts(store, keys, limit));
  return [...own, ...global].filter((fact) => !isOverridden(db, fact, place, own));
}

/** `known` are facts about the same matter, if they have been looked up already. */
export function isOverridden(db: Database, fact: Fact, { branch, paths }: Workplace, known?: Fact[]): boolean {
  const rivals = known && !fact.appliesTo?.everywhere ? known : findFactsAbout(db, fact.text);
  const coversPlace = ({ appliesTo }: Fact) =>
    !appliesTo?.path ||
    isWithinPath(fact.appliesTo?.path, appliesTo.path) ||
    (paths.length > 0 && paths.every((path) => isWithinPath(path, appliesTo.path)));
  return [...rivals, ...findExceptionsTo(db, fact.id)].some(
    (rival) =>
      rival.source.speaker === 'user' &&
      !rival.guess &&
      holdsOnBranch(rival, branch) &&
      coversPlace(rival) &&
      overridesFact(rival, fact),
  );
}

/** A prompt may give a path from some folder below the root, so only a sibling of the fact's folder is surely outside. */
function mayBeIn(path: string, { appliesTo }: Fact): boolean {
  const folder = appliesTo?.path;
  return isWithinPath(path, folder) || isWithinPath(folder, path) || path.split('/')[0] !== folder?.split('/')[0];
}
