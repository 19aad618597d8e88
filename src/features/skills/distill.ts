// `forge distill`. One run is a pass: it assesses the lessons (assessment.ts), proposes a plan (planning/) and writes
// the skills (applying/). The lesson, plan and skill files are read and formatted in formats/.
import { Refusal } from '../../lib/errors';
import { decodeText } from '../../lib/text/decode';
import { Unreadable } from '../../lib/text/unreadable';
import type { Place } from '../../workspace/locate';
import type { Project } from '../../workspace/open';
import { rollBackInterruptedPasses, undoPass, writePass } from './applying/passes';
import { type StagedPlan, stagePlan } from './applying/stage-plan';
import type { Assessment } from './assessment';
import { isEmptyPlan, mergePlans, type Plan, parsePlan } from './formats/plan';
import type { Choice } from './planning/choices';
import { clusterLessons } from './planning/clusters';
import type { Dispute } from './planning/conflicts';
import { planWithoutModel } from './planning/local-plan';
import { type ModelPlan, requestModelPlan } from './planning/model-plan';
import { findOverruledAdvice } from './planning/skill-text';
import { saveSeenLessons } from './ready-notice';

export interface Proposal extends StagedPlan {
  plan: Plan;
  /** The model that wrote the plan, if one did. */
  model?: string;
}

/** Plans the user's choices and the clusters. A chosen model plans the clusters, unless it fails. */
export async function proposePlan(
  place: Place | Project,
  { survey, undisputed }: Assessment,
  choices: Map<Dispute, Choice>,
  mayAskModel: boolean,
): Promise<Proposal> {
  const clusters = clusterLessons(undisputed, survey.lessons, survey.skills);
  const { chosen, themes } = planWithoutModel(survey, clusters, choices);
  const asksModel = mayAskModel && 'db' in place && !isEmptyPlan(themes);
  const answer: ModelPlan = asksModel ? await requestModelPlan(place, survey, clusters) : {};
  const plan = mergePlans(chosen, answer.plan ?? themes);
  const staged = isEmptyPlan(plan) ? { changes: [], actions: [], warnings: [] } : stagePlan(plan, survey);
  const fallback = answer.problem ? [`The plan is from the lessons' own words, because ${answer.problem}.`] : [];
  const disagreements = (answer.plan ? [] : clusters.flatMap(({ lessons }) => findOverruledAdvice(lessons))).map(
    ({ older, newer }) => `Two lessons disagree, and the newer holds: "${newer}" replaces "${older}"`,
  );
  return { ...staged, warnings: [...fallback, ...disagreements, ...staged.warnings], plan, model: answer.model };
}

/** For `--apply`: checks a plan that an agent or a person wrote. */
export function readProposal(bytes: Uint8Array, { survey }: Assessment): Proposal {
  try {
    const plan = parsePlan(decodeText(bytes));
    return { ...stagePlan(plan, survey), plan };
  } catch (error) {
    if (error instanceof Refusal) throw new Refusal(`nothing was applied: ${error.message}`, error.cure);
    if (!(error instanceof Unreadable)) throw error;
    throw new Refusal(
      `the plan cannot be used: ${error.message}`,
      '`forge distill --dry-run` prints one as it should be.',
    );
  }
}

export function applyProposal(project: Project, { survey, young }: Assessment, { changes }: Proposal): void {
  writePass(project, changes);
  const oldEnough = survey.lessons.filter((lesson) => !young.includes(lesson));
  saveSeenLessons(project, oldEnough);
}

/** Returns the changes that were undone. If a pass was interrupted, it only rolls that back, and returns none. */
export function undoDistill(project: Project): Proposal['changes'] {
  const changes = rollBackInterruptedPasses(project) ? [] : undoPass(project);
  saveSeenLessons(project, []);
  return changes;
}
