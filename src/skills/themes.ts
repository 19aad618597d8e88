import { technologyNamed } from '../text/technologies';
import { termsOf, termsOfToken } from '../text/terms';
import { tokenise } from '../text/tokens';
import type { Lesson } from './lesson';

// Words that any lesson might have, whatever it is about.
const GENERIC = new Set(
  termsOf(`lesson learned session misc general note gotcha tip claude code codex agent bug bugfix fix fixed issue problem
    error wrong fail failure work run add remove change update check get set put keep take give go come need want try call
    start end first last next new old before after always never every time only same instead without avoid prefer good bad
    right file line value way make ensure verify look see read write create implement feature support handle break broke
    cause mean happen help find found user correct real actual when while until once because otherwise not no must should`),
);
const TAG_WEIGHT = 1.5;
const TOOL_JOB_WEIGHT = 0.8;
// A term that more lessons than this have, and more than a quarter of them, says less and less.
const COMMON_LESSONS = 8;
const SHARED_TAG = 0.3;
const TAG_OVERLAP = 0.4;
// Whoever tagged two lessons with nothing in common saw them as different themes.
const OTHER_TAGS_DISCOUNT = 0.6;

export type Themed = Pick<Lesson, 'mission' | 'tags' | 'takeaways'>;

/** How alike two of these lessons are, from their tags and their text: 0 for nothing in common, 1 or more for all. */
export function affinityAmong<Item extends Themed>(lessons: Item[]): (one: Item, other: Item) => number {
  const profiles = new Map(lessons.map((lesson) => [lesson, { tags: tagKeys(lesson), weights: weightsOf(lesson) }]));
  const holders = tally([...profiles.values()].flatMap(({ weights }) => [...weights.keys()]));
  const common = Math.max(COMMON_LESSONS, lessons.length / 4);
  for (const { weights } of profiles.values()) {
    for (const [term, weight] of weights) weights.set(term, weight * Math.min(1, common / (holders.get(term) ?? 1)));
    const length = Math.hypot(...weights.values());
    for (const [term, weight] of weights) weights.set(term, weight / length);
  }
  return (one, other) => {
    const [a, b] = [profiles.get(one), profiles.get(other)];
    if (!a || !b) return 0;
    let text = 0;
    for (const [term, weight] of a.weights) text += weight * (b.weights.get(term) ?? 0);
    const sharedTags = a.tags.filter((tag) => b.tags.includes(tag)).length;
    if (sharedTags > 0)
      return text + SHARED_TAG + (TAG_OVERLAP * sharedTags) / (a.tags.length + b.tags.length - sharedTags);
    return a.tags.length > 0 && b.tags.length > 0 ? text * OTHER_TAGS_DISCOUNT : text;
  };
}

function telling(text: string): string[] {
  return termsOf(text).filter((term) => !GENERIC.has(term) && !/^\d+$/.test(term));
}

/** "Tests" and "testing" are one tag. */
function tagKeys({ tags }: Themed): string[] {
  return [...new Set(tags.map((tag) => telling(tag.replaceAll('-', ' ')).join(' ')))].filter(Boolean);
}

function weightsOf(lesson: Themed): Map<string, number> {
  const terms = telling([lesson.mission, ...lesson.takeaways].join('\n'));
  const jobs = terms.flatMap((term) => technologyNamed(term)?.family ?? []);
  return new Map([
    ...jobs.map((job) => [`~${job}`, TOOL_JOB_WEIGHT] as const),
    ...terms.map((term) => [term, 1] as const),
    ...tagKeys(lesson).flatMap((tag) => tag.split(' ').map((term) => [term, TAG_WEIGHT] as const)),
  ]);
}

/** What the lessons are about, in their own words, the most widely shared first. A tag goes before a word of the text. */
export function topicsOf(lessons: Themed[]): string[] {
  const spellings = new Map<string, string>();
  const named = (key: string, word: string) => {
    if (key && !spellings.has(key)) spellings.set(key, word);
    return key || [];
  };
  const tags = lessons.map(({ tags }) =>
    tags.flatMap((tag) => named(telling(tag.replaceAll('-', ' ')).join(' '), tag)),
  );
  const words = lessons.map(({ mission, takeaways }) =>
    tokenise([...takeaways, mission].join('\n')).flatMap((token) => {
      const [term = '', ...more] = termsOfToken(token);
      return more.length > 0 || GENERIC.has(term) || token.shape === 'number' ? [] : named(term, token.word);
    }),
  );
  const [tagged, mentioned] = [tags, tags.map((own, index) => [...own, ...(words[index] ?? [])])].map((lists) =>
    tally(lists.flatMap((keys) => [...new Set(keys)])),
  );
  const score = (key: string) =>
    (mentioned?.get(key) ?? 0) + (tagged?.get(key) ?? 0) + (technologyNamed(key) ? 0.5 : 0);
  return [...spellings]
    .filter(([key]) => score(key) > 1)
    .sort(([a], [b]) => score(b) - score(a))
    .map(([, word]) => word);
}

function tally(keys: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}
