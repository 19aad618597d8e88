// Codex has no row for the approval of a plan. It sends a prompt, which may hold the plan again.
const WITH_PLAN = /^(?:PLEASE IMPLEMENT THIS PLAN:|A previous agent produced the plan below.*)/;
const APPROVAL =
  /^(?:(?:yes|ok|okay|please|looks good|lgtm|approved|go ahead|proceed|do it|implement (?:it|(?:the|this) plan))\b[\s,.!]*){1,4}$/i;

/** The plan that this prompt approves. `findProposed` gives the one that the agent proposed in the turn before. */
export function findApprovedPlan(prompt: string, findProposed: () => string | undefined): string | undefined {
  if (WITH_PLAN.test(prompt)) return prompt.replace(WITH_PLAN, '').trim();
  return APPROVAL.test(prompt.trim()) ? findProposed() : undefined;
}
