import { Refusal } from '../../lib/errors';
import { decodeText } from '../../lib/text/decode';
import { Unreadable } from '../../lib/text/unreadable';
import type { Place } from '../../workspace/locate';
import type { Project } from '../../workspace/open';
import { type Outcome, outcomeOf } from './applying/stage-plan';
import { modelPlan } from './model-plan';
import { notePassedOver } from './ready-notice';
import { carryOut, takeBackStopped, undoPass } from './applying/passes';
import type { Choice } from './planning/choices';
import { isEmpty, mergedPlans, type Plan, parsePlan } from './formats/plan';
import { replacedIn } from './planning/skill-text';
import { type Dispute, localPlans, type Review } from './assessment';

export interface Proposal extends Outcome {
  plan: Plan;
  /** The model that wrote the plan, if one did. */
  model?: string;
}

export async function propose(
  place: Place | Project,
  review: Review,
  choices: Map<Dispute, Choice>,
  mayAskModel: boolean,
): Promise<Proposal> {
  const { chosen, themes } = localPlans(review, choices);
  const answer = mayAskModel && 'db' in place && !isEmpty(themes) ? await modelPlan(place, review) : undefined;
  const written = answer && 'plan' in answer ? answer : undefined;
  const plan = mergedPlans(chosen, written?.plan ?? themes);
  const outcome = isEmpty(plan) ? { changes: [], actions: [], warnings: [] } : outcomeOf(plan, review.survey);
  const fallback =
    answer && 'problem' in answer ? [`The plan is from the lessons' own words, because ${answer.problem}.`] : [];
  const disagreements = (written ? [] : review.clusters.flatMap(({ lessons }) => replacedIn(lessons))).map(
    ({ older, newer }) => `Two lessons disagree, and the newer holds: "${newer}" replaces "${older}"`,
  );
  return { ...outcome, warnings: [...fallback, ...disagreements, ...outcome.warnings], plan, model: written?.model };
}

/** A plan that an agent or a person wrote. */
export function proposalIn(bytes: Uint8Array, { survey }: Review): Proposal {
  try {
    const plan = parsePlan(decodeText(bytes));
    return { ...outcomeOf(plan, survey), plan };
  } catch (error) {
    if (error instanceof Refusal) throw new Refusal(`nothing was applied: ${error.message}`, error.cure);
    if (!(error instanceof Unreadable)) throw error;
    throw new Refusal(
      `the plan cannot be used: ${error.message}`,
      '`forge distill --dry-run` prints one as it should be.',
    );
  }
}

export function apply(project: Project, { survey, young }: Review, { changes }: Proposal): void {
  carryOut(project, changes);
  notePassedOver(
    project,
    survey.lessons.filter((lesson) => !young.includes(lesson)),
  );
}

/** Returns the changes that it took back; none if all that it had to do was finish a run that was stopped. */
export function undo(project: Project): Proposal['changes'] {
  const changes = takeBackStopped(project) ? [] : undoPass(project);
  notePassedOver(project, []);
  return changes;
}
