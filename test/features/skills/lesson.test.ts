import { expect, test } from 'vitest';
import { parseLesson } from '../../../src/features/skills/formats/lesson';
import { decodeText } from '../../../src/lib/text/decode';

const PATH = 'project-memory/lesson-learned/2025-03-01/session-1000-café.md';
const FILE = `---
type: lesson
date: 2025-03-01
time_started: "10:00"
project: invoicer
mission: Fix the café tests
outcome: ""
skills_used: []
tags: [testing, Vitest, invoicer]
---

# Fix the café tests

## What Failed / Frustrations

- Real timers hung.

## Takeaways

<!-- What should the next session do? -->
- Use fake timers,
  in every suite.
- Don’t share ports.

## Open Questions

- None
`;
const lessonIn = (content) => parseLesson(PATH, decodeText(Buffer.from(content)));

test.each([
  ['as written', FILE],
  ['a BOM and CRLF', `\ufeff${FILE.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\ufeff${FILE}`, 'utf16le')],
  ['tags as a string', FILE.replace(/\[testing.*/, 'testing, vitest')],
  ['tags as words', FILE.replace(/\[testing.*/, '"#testing #vitest"')],
  ['tags as a block', FILE.replace(/ \[testing.*/, '\n  - testing\n  - vitest')],
  [
    'no optional field, and no date but its folder',
    FILE.replace(/^(?:date|time_started|outcome|skills_used):.*\n/gm, ''),
  ],
  ['a time after its date', FILE.replace('2025-03-01', '"2025-03-01T23:30:00-08:00"')],
  [
    'other bullets and headings',
    FILE.replace('## Takeaways', '### 💡 Key takeaways:').replace('- Use', '1. Use').replace('- Don', '* Don'),
  ],
  ['a heading within its takeaways', FILE.replace('- Don', '\n### Ports\n\nDon')],
])('reads a lesson with %s', (_, content) => {
  expect(lessonIn(content)).toEqual({
    path: PATH,
    date: '2025-03-01',
    mission: 'Fix the café tests',
    tags: ['testing', 'vitest'],
    takeaways: ['Use fake timers, in every suite.', 'Don’t share ports.'],
    failures: ['Real timers hung.'],
  });
});

test('without takeaways, goes by its corrections, then by what failed', () => {
  expect(lessonIn(FILE.replace('Takeaways', 'Steering & Course Corrections')).takeaways).toHaveLength(2);
  expect(lessonIn(FILE.replace(/## Takeaways[\s\S]*/, ''))).toMatchObject({
    takeaways: ['Real timers hung.'],
    failures: [],
  });
});

test.each([
  ['Use fake timers.', 'front matter'],
  [FILE.replace('type: lesson', 'type: spec'), 'its type is "spec"'],
  [FILE.replace('date: 2025-03-01', 'date: 01/03/2025'), 'its date on line 3 is not a date; write it as YYYY-MM-DD'],
  [FILE.replace('date: 2025-03-01', 'date:'), 'needs a date'],
  ['---\ndate: 2025-03-01\n---\n## Takeaways\n\n- \n', 'nothing under Takeaways'],
  [FILE.replace('- Use', '<<<<<<< HEAD\n- Use'), 'conflict marker'],
])('says what is wrong with %j', (text, problem) => {
  expect(() => parseLesson('project-memory/lesson-learned/a.md', text)).toThrow(problem);
});

test('a takeaway keeps what stands under it, and an unknown section gives none', () => {
  const body = [
    '# Lessons learned from the flaky tests\n\n## Files touched\n\n- src/cart.ts\n\n## Takeaways',
    '- Never do any of these:\n  - Call the live API\n- Reset with:\n  ```sh\n  # wipe first\n  dropdb test\n  ```',
    '| Symptom | Fix |\n|---|---|\n| Port in use | Port 0 |',
    '**Never share a database between workers.**\n\nIt cost us a day.',
    "### Don't\n\n- Sleep in tests",
  ];
  expect(lessonIn(`---\ntype: lesson\n---\n${body.join('\n\n')}`).takeaways).toEqual([
    'Never do any of these:\n\n- Call the live API',
    'Reset with:\n\n```sh\n# wipe first\ndropdb test\n```',
    'As follows:\n\n| Symptom | Fix |\n|---|---|\n| Port in use | Port 0 |',
    'Never share a database between workers.\n\nIt cost us a day.',
    "Don't\n\n- Sleep in tests",
  ]);
});
