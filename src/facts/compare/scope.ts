// Compares where two facts hold. They replace or conflict with each other only where both do.

import type { AppliesTo, Scope, Statement } from '../facts';
import { parsePosition } from './position';
import { findRelation, isConflict, isRelationTrusted } from './relation';

/** `crossing`: each holds somewhere that the other does not, and somewhere both do. */
export type Overlap = 'same' | 'narrower' | 'wider' | 'crossing' | 'apart';

/** How the place where `one` holds lies to the place where `other` does. */
export function compareScopes(one: Scope, other: Scope): Overlap {
  const [a = {}, b = {}] = [one.appliesTo, other.appliesTo];
  const areBranchesApart = a.branch && b.branch && a.branch !== b.branch;
  if (areBranchesApart || !(isWithinPath(a.path, b.path) || isWithinPath(b.path, a.path))) return 'apart';
  if (isWithin(a, b)) return isWithin(b, a) ? 'same' : 'narrower';
  return isWithin(b, a) ? 'wider' : 'crossing';
}

/** Whether `one` holds in every place where `other` does, so that it can take that fact's place. */
export function coversScope(one: Scope, other: Scope): boolean {
  return ['same', 'wider'].includes(compareScopes(one, other));
}

/** Whether keeping only `kept` of a tension's two facts would replace a locked decision. */
export function wouldReplaceLocked(kept: Statement, other: Statement): boolean {
  return other !== kept && other.commitment === 'locked' && coversScope(kept, other);
}

function isWithin(inner: AppliesTo, outer: AppliesTo): boolean {
  if (inner.everywhere) return outer.everywhere === true;
  return isWithinPath(inner.path, outer.path) && (!outer.branch || inner.branch === outer.branch);
}

/** Undefined stands for the whole repository. Case is ignored, as people ignore it when they type a path. */
export function isWithinPath(path: string | undefined, folder: string | undefined): boolean {
  return folder === undefined || `${path?.toLowerCase() ?? ''}/`.startsWith(`${folder.toLowerCase()}/`);
}

/** Whether `exception` speaks against `wider`, and so takes its place where both hold. */
export function overridesFact(exception: Statement, wider: Statement & { id: string }): boolean {
  const overlap = compareScopes(exception, wider);
  const winsOverlap = overlap === 'narrower' || (overlap === 'crossing' && exception.appliesTo?.branch !== undefined);
  // A locked decision gets a tension instead. A global one cannot, and yields to the project's own fact.
  if (!winsOverlap || (wider.commitment === 'locked' && !wider.appliesTo?.everywhere)) return false;
  if (exception.overrides?.includes(wider.id)) return true;
  const [newer, older] = [parsePosition(exception), parsePosition(wider)];
  const relation = findRelation(newer, older, false);
  const isCopy = relation === 'repeats' && wider.appliesTo?.everywhere === true;
  return (isConflict(relation) || isCopy) && isRelationTrusted(newer, older);
}

/** The scope's fields alone, with none that is empty. */
export function pickScope({ appliesTo = {}, personal }: Scope): Scope {
  const given = Object.entries(appliesTo).filter(([, value]) => value);
  return { ...(given.length > 0 && { appliesTo: Object.fromEntries(given) }), ...(personal && { personal }) };
}
