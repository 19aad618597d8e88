import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { defaultExclude, defineConfig } from 'vitest/config';

// The timeouts only end a test that hangs.
const shared = { testTimeout: 120_000, hookTimeout: 120_000, isolate: false, unstubEnvs: true };

// It must load undici itself, because undici keeps the timer that its first request starts.
const FAKES_TIMERS = 'test/features/model/requests.test.ts';

// Files that take over five seconds, outside the core of capture, facts and recall. They need no network either.
const SLOW = 'test/**/*.slow.test.ts';

// A command that runs in a thread has the time zone of this process's workers.
process.env.TZ = 'UTC';
// Code that is tested in process must not read the global facts of whoever runs the tests.
process.env.FORGE_HOME = join(tmpdir(), `forge-no-home-${process.pid}`);

export default defineConfig({
  test: {
    // Most tests wait for a program that they have started, so one worker for each core keeps the cores busy.
    maxWorkers: availableParallelism(),
    projects: [
      {
        test: {
          ...shared,
          name: 'quick',
          include: ['test/**/*.test.ts'],
          exclude: [...defaultExclude, 'test/e2e/**', SLOW, FAKES_TIMERS],
          globalSetup: 'test/support/warm-code-cache.mjs',
        },
      },
      { test: { ...shared, name: 'slow', include: [SLOW], globalSetup: 'test/support/warm-code-cache.mjs' } },
      { test: { ...shared, name: 'quick-isolated', include: [FAKES_TIMERS], isolate: true } },
      {
        test: {
          ...shared,
          name: 'e2e',
          include: ['test/e2e/**/*.test.ts'],
          env: { TEST_PROCESSES_ONLY: '1' },
          globalSetup: 'test/e2e/install-client.mjs',
        },
      },
    ],
  },
});
