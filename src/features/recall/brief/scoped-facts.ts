// Fits a brief's facts to the place that it is for: the branch, the folder, and the user's other projects.

import { parsePosition } from '../../../facts/compare/position';
import { isWithinPath } from '../../../facts/compare/scope';
import { type Fact, holdsOnBranch, type Kind } from '../../../facts/facts';
import { readGlobalFacts } from '../../../facts/global';
import { isOverridden } from '../../../facts/in-force';
import {
  BRANCH_OWNER,
  briefCandidates,
  countActiveFacts,
  factById,
  findFactsAbout,
  findFactsForPaths,
  strongestFacts,
} from '../../../facts/tables/facts';
import type { Database } from '../../../store/database';
import type { BriefInput } from './brief';
import type { BriefFact } from './fact-sections';

const MAX_FOLDER_FACTS = 60;
// The folders of older edits are no longer where the work is.
const RECENT_FILES = 12;

/** `paths` are the folder that the session runs in, if it is below the root, and the files last edited, newest first. */
export function applyScopes(db: Database, input: BriefInput, kinds: readonly Kind[], paths: string[]): BriefInput {
  const { branch, limit } = input;
  const workPaths = paths.slice(0, RECENT_FILES);
  const owner = BRANCH_OWNER + (branch ?? '');
  const ofBranch = kinds.flatMap((kind) => strongestFacts(db, kind, limit, owner));
  const ofFolders = findFactsForPaths(db, workPaths, MAX_FOLDER_FACTS).filter(
    ({ kind, failing }) => kinds.includes(kind) && !failing,
  );
  const global = readGlobalFacts((store) => briefCandidates(store, kinds, limit));
  const all = new Map([...global, ...ofBranch, ...ofFolders, ...input.facts].map((fact) => [fact.id, fact]));

  const contested = [...global, ...ofBranch.flatMap((fact) => listPossiblyOverridden(db, fact))];
  const overridden = new Set(
    contested.flatMap((fact) => (isOverridden(db, fact, { branch, paths: [] }) && makesOneClaim(fact) ? fact.id : [])),
  );
  const holds = (fact: Fact) => holdsOnBranch(fact, branch) && !overridden.has(fact.id);
  const facts = [...all.values()].filter(holds).map((fact): BriefFact => {
    const folder = fact.appliesTo?.path;
    return folder && workPaths.some((path) => isWithinPath(path, folder)) ? { ...fact, isWhereWorkIs: true } : fact;
  });
  const added = global.length + kinds.reduce((sum, kind) => sum + countActiveFacts(db, kind, owner), 0);
  return {
    ...input,
    facts,
    factCount: Math.max(facts.length, input.factCount + added - overridden.size),
    tensions: input.tensions.filter((tension) => tension.facts.every(holds)),
    changed: input.changed.filter(holds),
  };
}

function listPossiblyOverridden(db: Database, exception: Fact): Fact[] {
  const named = (exception.overrides ?? []).flatMap((id) => factById(db, id) ?? []);
  return [...named, ...findFactsAbout(db, exception.text)].filter(({ appliesTo }) => !appliesTo?.branch);
}

/** Of "Postgres for data and Redis for queues" an exception overrides only a part, so that fact stays in the brief. */
function makesOneClaim(fact: Fact): boolean {
  const { favours, opposes } = parsePosition(fact);
  return [favours, opposes].every((things) => things.filter(({ names }) => names.length > 0).length <= 1);
}
