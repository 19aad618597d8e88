import { availableParallelism } from 'node:os';
import { defaultExclude, defineConfig } from 'vitest/config';

const limits = { testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    // Most tests wait for a program that they have started, so one worker for each core keeps the cores busy.
    maxWorkers: availableParallelism(),
    projects: [
      {
        test: { ...limits, name: 'forge', include: ['test/**/*.test.ts'], exclude: [...defaultExclude, 'test/e2e/**'] },
      },
      // A project of its own, so that the client is fetched only by a run that includes these tests.
      {
        test: {
          ...limits,
          name: 'e2e',
          include: ['test/e2e/**/*.test.ts'],
          globalSetup: 'test/e2e/install-client.mjs',
        },
      },
    ],
  },
});
