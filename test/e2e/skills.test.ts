import { renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { distill, readSkill, withLessons } from '../support/lessons.mjs';
import { talk } from './client.mjs';

test.each(['.claude/skills', 'a linked skills/'])(
  'a skill distilled into %s is listed to the model, which can load it',
  async (layout) => {
    const { project } = withLessons('timers', 'mocks');
    if (layout !== '.claude/skills') {
      renameSync(join(project.dir, '.claude', 'skills'), join(project.dir, 'skills'));
      symlinkSync('../skills', join(project.dir, '.claude', 'skills'));
    }
    distill(project);
    const { sent } = await talk(project, [
      { text: 'Fix the tests.', replies: [{ tool: 'Skill', input: { skill: 'testing-lessons' } }] },
    ]);
    expect(sent[0]).toContain(`testing-lessons: ${readSkill(project, 'testing-lessons').description}`);
    expect(sent[0]).not.toContain('Use fake timers');
    expect(sent[1]).toContain('Use fake timers in tests.');
  },
);
