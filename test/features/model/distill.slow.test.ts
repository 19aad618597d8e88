import { expect, test } from 'vitest';
import { addLesson, newSkill, readSkill } from '../../support/lessons.mjs';
import { forge, projectUsing, refuse, startModel } from '../../support/model.mjs';

const pathsIn = ({ clusters }) => clusters.flatMap(({ lessons }) => lessons.map(({ path }) => path));
const answer = (skill) => ({
  text: JSON.stringify({ new_skills: [{ ...skill, rationale: '' }], consolidations: [], prunings: [] }),
});

async function projectWith(fault, provider) {
  const model = await startModel({ fault });
  const project = projectUsing(model, provider);
  for (const name of ['timers', 'mocks']) addLesson(project, name);
  addLesson(project, 'fonts', 1);
  return { model, project };
}

test.each(['anthropic', 'openai'])(
  'with %s chosen, the model writes the plan from the ready lessons',
  async (provider) => {
    const { model, project } = await projectWith(
      ({ input }) => answer(newSkill('test-suite', pathsIn(input))),
      provider,
    );
    expect((await forge(project, 'distill', '--check')).exitCode).toBe(1);
    expect(model.requests).toEqual([]);
    expect((await forge(project, 'distill')).stdout).toMatch(/^Applied the plan that \S+ wrote/);
    expect(readSkill(project, 'test-suite').body).toContain('Advice on test-suite');
    await forge(project, 'distill');
    expect(model.requests).toHaveLength(1);
    expect(model.requests[0].raw).toContain('Use fake timers');
    expect(model.requests[0].raw).not.toContain('fonts');
  },
);

test.each([
  ['a name that is a path', ({ input }) => answer(newSkill('../../up', pathsIn(input))), 'must be kebab-case'],
  [
    'a lesson of its own making',
    ({ input }) => answer(newSkill('made-up', [...pathsIn(input), 'x.md'])),
    'was not given',
  ],
  ['no plan', () => ({ text: 'Sorry.' }), 'because'],
  ['an error', (_, response) => refuse(response, 401), 'because'],
])("after %s, the lessons' own words make the plan, and the user is told", async (_, fault, cause) => {
  const { project } = await projectWith(fault);
  const { applied, model, warnings } = JSON.parse((await forge(project, 'distill', '--json')).stdout);
  expect([applied, model, warnings]).toEqual([true, undefined, [expect.stringContaining(cause)]]);
  expect(readSkill(project, 'testing-lessons').body).toContain('Use fake timers');
});
