import { expect, test } from 'vitest';
import { clusterLessons } from '../../../src/features/skills/planning/clusters';
import { nameTheme } from '../../../src/features/skills/planning/skill-text';
import { dropBroadTags } from '../../../src/features/skills/planning/themes';

const LESSONS = [
  ['docker', 'Shrink the image', 'Build the Docker image in two stages.'],
  ['docker', 'Harden the worker', 'Run the Docker container as a plain user.'],
  ['migrations', 'Add a currency column', 'Backfill a column in a migration of its own.'],
  ['migrations', 'Index the ledger', 'A migration that locks the ledger table needs a timeout.'],
  ['stripe', 'Stop double charges', 'Stripe delivers a webhook more than once, so store its event id.'],
  ['stripe', 'Reject forged events', 'Check the Stripe webhook signature on the raw body.'],
  ['fonts', 'Restyle the receipt', 'Subset fonts before embedding them.'],
];

function clustered(tagsOf, lessons = LESSONS) {
  const all = dropBroadTags(
    lessons.map(([tag, mission, takeaway], at) => ({
      path: `${at}`,
      mission,
      tags: tagsOf(tag),
      takeaways: [takeaway],
      failures: [],
    })),
  );
  return clusterLessons(all, all, []).map((cluster) => cluster.lessons);
}

test.each([
  ['their tags', (tag) => [tag]],
  ['their text alone', () => []],
  ['their tags, beside one that they all have', (tag) => ['typescript', tag]],
  ['a mix of both', (tag) => (tag === 'docker' ? [tag] : [])],
])('lessons fall into themes by %s', (_, tagsOf) => {
  const clusters = clustered(tagsOf);
  expect(clusters.map((lessons) => lessons.map(({ path }) => path).join()).sort()).toEqual(['0,1', '2,3', '4,5', '6']);
  const themes = clusters.filter(({ length }) => length > 1).map(nameTheme);
  expect(themes.sort()).toEqual(['docker', expect.stringMatching(/^migration/), 'stripe']);
});

test('a tag that is all that some lessons share is their theme', () => {
  const lessons = [0, 2, 4, 6].map((at) => LESSONS[at]);
  expect(clustered((tag) => ['release', tag], lessons).map(nameTheme)).toEqual(['release']);
});
