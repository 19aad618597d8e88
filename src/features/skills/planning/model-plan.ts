import { Refusal } from '../../../lib/errors';
import { Unreadable } from '../../../lib/text/unreadable';
import type { Project } from '../../../workspace/open';
import { askModel, connectModel, ModelFailure } from '../../model/ask';
import { measureBytes, measureRoom } from '../../model/request-size';
import { readModelSettings } from '../../model/settings';
import { stagePlan } from '../applying/stage-plan';
import { currentMonth } from '../assessment';
import { type Plan, validatePlan } from '../formats/plan';
import type { Cluster } from './clusters';
import { buildPlanningInput, MAX_LESSONS, PLANNING } from './model-request';
import type { Survey } from '../survey';

/** Returns the model's plan if it passes every check, or else the reason. Undefined if no model is chosen. */
export async function requestModelPlan(
  project: Project,
  survey: Survey,
  clusters: Cluster[],
): Promise<{ plan: Plan; model: string } | { problem: string } | undefined> {
  try {
    const settings = readModelSettings(project);
    if (!settings) return undefined;
    const room = measureRoom(settings, PLANNING.instructions);
    let input = buildPlanningInput(clusters, survey.skills, currentMonth(), MAX_LESSONS);
    for (let count = MAX_LESSONS - 1; count >= 2 && measureBytes(input) > room; count--)
      input = buildPlanningInput(clusters, survey.skills, currentMonth(), count);
    const plan = validatePlan(
      await askModel(project.db, connectModel(settings), settings.qualityModel, PLANNING, input),
    );
    const offered = new Set(input.clusters.flatMap(({ lessons }) => lessons.map(({ path }) => path)));
    const used = [...plan.new_skills, ...plan.consolidations].flatMap(({ source_lessons }) => source_lessons);
    if (!used.every((path) => offered.has(path))) throw new Unreadable('it names a lesson that it was not given');
    // The model was not shown the skills' bodies, so it must not replace one.
    const rewritten = plan.new_skills.find(({ name }) => survey.skills.some((skill) => skill.name === name));
    if (rewritten) throw new Unreadable(`it would replace the skill ${rewritten.name}`);
    if (stagePlan(plan, survey).changes.length === 0) throw new Unreadable('it is empty');
    return { plan, model: settings.qualityModel };
  } catch (error) {
    if (error instanceof Unreadable) return { problem: `the model's plan was refused: ${error.message}` };
    if (error instanceof ModelFailure || error instanceof Refusal) return { problem: error.message };
    throw error;
  }
}
