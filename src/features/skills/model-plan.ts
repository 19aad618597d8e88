import { Refusal } from '../../lib/errors';
import { Unreadable } from '../../lib/text/unreadable';
import type { Project } from '../../workspace/open';
import { ask, connected, ModelFailure } from '../model/ask';
import { measureBytes, measureRoom } from '../model/request-size';
import { modelSettings } from '../model/settings';
import { outcomeOf } from './applying/stage-plan';
import { MAX_LESSONS, PLANNING, planningInput } from './planning/model-request';
import { checkedPlan, type Plan } from './formats/plan';
import { type Review, thisMonth } from './assessment';

/** The chosen model's plan, once it is known to keep every rule; or why there is none. Undefined if no model is chosen. */
export async function modelPlan(
  project: Project,
  { survey, clusters }: Review,
): Promise<{ plan: Plan; model: string } | { problem: string } | undefined> {
  try {
    const settings = modelSettings(project);
    if (!settings) return undefined;
    const room = measureRoom(settings, PLANNING.instructions);
    let input = planningInput(clusters, survey.skills, thisMonth(), MAX_LESSONS);
    for (let count = MAX_LESSONS - 1; count >= 2 && measureBytes(input) > room; count--)
      input = planningInput(clusters, survey.skills, thisMonth(), count);
    const plan = checkedPlan(await ask(project.db, connected(settings), settings.qualityModel, PLANNING, input));
    const offered = new Set(input.clusters.flatMap(({ lessons }) => lessons.map(({ path }) => path)));
    const used = [...plan.new_skills, ...plan.consolidations].flatMap(({ source_lessons }) => source_lessons);
    if (!used.every((path) => offered.has(path))) throw new Unreadable('it names a lesson that it was not given');
    // The model has not read the skills' bodies, so it cannot write one again.
    const rewritten = plan.new_skills.find(({ name }) => survey.skills.some((skill) => skill.name === name));
    if (rewritten) throw new Unreadable(`it would replace the skill ${rewritten.name}`);
    if (outcomeOf(plan, survey).changes.length === 0) throw new Unreadable('it is empty');
    return { plan, model: settings.qualityModel };
  } catch (error) {
    if (error instanceof Unreadable) return { problem: `the model's plan was refused: ${error.message}` };
    if (error instanceof ModelFailure || error instanceof Refusal) return { problem: error.message };
    throw error;
  }
}
