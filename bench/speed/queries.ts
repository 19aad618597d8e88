// Times searches in one process, and prints their medians as JSON. Argument: the project's folder.

import { withProject } from '../../src/entry/project';
import { searchMemory } from '../../src/features/search/search';

const ROUNDS = 21;
const QUERIES = [
  'invoice',
  'the',
  'test',
  'database',
  'add test file',
  'what did we decide about the database?',
  'why does the build fail on the auth tests after the api change?',
  'src/index.ts',
  'getUserById',
  '数据库',
  'sourdough levain hydration',
];

const fail = (fault: Error) => {
  throw fault;
};
const results = withProject(process.argv[2] ?? '.', fail, (project) =>
  QUERIES.map((query) => {
    const times = Array.from({ length: ROUNDS }, () => {
      const start = performance.now();
      searchMemory(project, query, {});
      return performance.now() - start;
    });
    return { query, ms: times.sort((a, b) => a - b)[ROUNDS >> 1], hits: searchMemory(project, query, {}).length };
  }),
);
console.log(JSON.stringify(results));
