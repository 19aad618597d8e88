import { expect, test } from 'vitest';
import { contradicts, parseAdvice } from '../../../src/features/skills/planning/contradiction';

test.each([
  ['Never mock the database in integration tests.', 'Always mock the database in integration tests.'],
  ['Do not mock the database in tests; use a real Postgres instance.', 'Mock the database in tests.'],
  ['Use npm, not pnpm, to install packages.', 'Use pnpm to install packages.'],
  ['Never use pnpm in this repo.', 'Always use pnpm for installs.'],
  ['Set the test timeout to 60 seconds.', 'Set the test timeout to 30 seconds.'],
  ['Avoid retrying flaky tests.', 'Retry flaky tests.'],
  ['Do not retry flaky tests, because retries hide races.', 'Retry flaky tests up to three times in CI.'],
  ["Don't run migrations inside a transaction.", 'Always run migrations inside a transaction.'],
  [
    'Never run migrations in a transaction: CREATE INDEX CONCURRENTLY fails there.',
    'Wrap every migration in a transaction.',
  ],
  ['Use Vitest for unit tests.', 'Use Jest for unit tests.'],
  ['Use fake timers in tests.', 'Never use fake timers in tests.'],
  ['Stop using snapshot tests for components.', 'Use snapshot tests for components.'],
  ['Use real timers instead of fake timers in tests.', 'Use fake timers in tests.'],
  ['Stop mocking the database: it hid a broken migration.', 'Mock the database in tests.'],
  ['Use a real database in integration tests instead of mocks.', 'Always mock the database in integration tests.'],
  ['Disable test isolation in Vitest.', 'Enable test isolation in Vitest.'],
  ['Run tests serially, not in parallel.', 'Run tests in parallel.'],
  ['Never catch Exception in test helpers.', 'Catch Exception in test helpers.'],
])('%j contradicts %j', (newer, older) => {
  expect(contradicts(parseAdvice(newer)[0], parseAdvice(older)[0])).toBe(true);
});

test.each([
  ['Never deploy on Friday.', 'Deploy on Monday.'],
  ['Never deploy without running the migrations.', 'Run the migrations before you deploy.'],
  ['Never mock the database in integration tests.', 'Mock the network in unit tests.'],
  ['Never mock the database in integration tests.', 'Mock the database in unit tests.'],
  ['Do not commit the .env file.', 'Commit the lockfile.'],
  ['Never use npm.', 'Use pnpm, not npm.'],
  ['Never edit an applied migration.', 'Write a down step for every migration.'],
  ['Do not share state between tests.', 'Reset state between tests.'],
  ['Run migrations before seeding.', 'Never run migrations after seeding.'],
  ['Use fake timers in tests.', 'Run tests with vitest run, not in watch mode.'],
  ['Never sleep in tests.', 'Await every promise in tests.'],
  ['Never log tokens.', 'Refresh tokens before they expire.'],
  ['Do not cache Docker layers that hold secrets.', 'Cache Docker layers for dependencies.'],
  ['Pin the Docker base image by digest.', 'Never use the latest tag for a Docker base image.'],
  ['Never skip the tests in CI.', 'Run the tests in CI.'],
  ["Don't forget to restore fake timers in tests.", 'Use fake timers in tests.'],
  ['Do not skip resetting the database between tests.', 'Reset the database between tests.'],
  ['Never commit the lockfile with merge markers in it.', 'Commit the lockfile.'],
  ['Never force push to main.', 'Push to main.'],
  ["Don't use fake timers in Playwright tests.", 'Use fake timers.'],
  ['Use fake timers instead of sleeps in tests.', 'Use fake timers in tests.'],
])('%j can stand beside %j', (newer, older) => {
  expect(contradicts(parseAdvice(newer)[0], parseAdvice(older)[0])).toBe(false);
});
