import { technologyNamed } from '../../../lib/text/technologies';
import { extractTerms, extractTokenTerms } from '../../../lib/text/terms';
import { tokenise } from '../../../lib/text/tokens';
import type { Lesson } from '../formats/lesson';

// Words that any lesson might have, whatever it is about.
const GENERIC = new Set(
  extractTerms(`lesson learned session misc general note gotcha tip claude code codex agent bug bugfix fix fixed issue problem
    error wrong fail failure work run add remove change update check get set put keep take give go come need want try call
    start end first last next new old before after always never every time only same instead without avoid prefer good bad
    right file line value way make ensure verify look see read write create implement feature support handle break broke
    cause mean happen help find found user correct real actual when while until once because otherwise not no must should
    open close show send load fast slow one two three twice out up down off over inside into through between against than`),
);
const WEIGHTS = { tag: 1.5, mission: 0.9, takeaway: 1, toolCategory: 0.8, failure: 0.6 };
// A term that only one lesson has cannot link it to another, so it must not outweigh shared terms.
const UNSHARED_WEIGHT = 0.5;
// A term loses weight once it is in more lessons than this, and in more than a quarter of all.
const COMMON_LESSONS = 8;
const SHARED_TAG_BONUS = 0.3;
const TAG_OVERLAP_BONUS = 0.4;
// Two tagged lessons with no tag in common are probably about different themes.
const OTHER_TAGS_DISCOUNT = 0.45;
const BROAD_TAG_LESSONS = { atLeast: 4, surely: 10 };

export type Themed = Pick<Lesson, 'mission' | 'tags' | 'takeaways' | 'failures'>;

/** Returns a function that scores two of these lessons by tags and text: 0 for nothing in common, 1 or more for alike. */
export function makeSimilarityMeasure<Item extends Themed>(lessons: Item[]): (one: Item, other: Item) => number {
  const profiles = new Map(
    lessons.map((lesson) => [lesson, { tags: listTagKeys(lesson), weights: weighText(lesson) }]),
  );
  for (const { tags, weights } of profiles.values())
    for (const term of tags.flatMap((tag) => tag.split(' '))) weights.set(term, WEIGHTS.tag);
  const holders = countOccurrences([...profiles.values()].map(({ weights }) => weights.keys()));
  const common = Math.max(COMMON_LESSONS, lessons.length / 4);
  for (const { weights } of profiles.values()) {
    for (const [term, weight] of weights) {
      const count = holders.get(term) ?? 1;
      weights.set(term, weight * (count === 1 ? UNSHARED_WEIGHT : Math.min(1, common / count)));
    }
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
      return text + SHARED_TAG_BONUS + (TAG_OVERLAP_BONUS * sharedTags) / (a.tags.length + b.tags.length - sharedTags);
    return a.tags.length > 0 && b.tags.length > 0 ? text * OTHER_TAGS_DISCOUNT : text;
  };
}

/**
 * Removes tags that are too broad to be a theme, such as "typescript" or "backend". Many lessons have such a tag,
 * few mention it in their text, and their other tags divide them into several themes.
 */
export function dropBroadTags<Item extends Themed>(lessons: Item[]): Item[] {
  const profiles = lessons.map((lesson) => ({ tags: listTagKeys(lesson), terms: [...weighText(lesson).keys()] }));
  const counts = countOccurrences(profiles.map(({ tags }) => tags));
  const isBroad = (tag: string) => {
    const holders = profiles.filter(({ tags }) => tags.includes(tag));
    const mentioning = holders.filter(({ terms }) => tag.split(' ').some((term) => terms.includes(term)));
    if (holders.length < BROAD_TAG_LESSONS.atLeast || mentioning.length >= holders.length / 3) return false;
    const others = [...countOccurrences(holders.map(({ tags }) => tags))];
    const themes = others.filter(([other, count]) => (counts.get(other) ?? 0) > 1 && count <= holders.length / 2);
    const inOtherThemes = holders.filter(({ tags }) => themes.some(([theme]) => tags.includes(theme)));
    return (
      holders.length >= BROAD_TAG_LESSONS.surely || (themes.length > 2 && inOtherThemes.length > holders.length / 2)
    );
  };
  const broadTags = new Set([...counts.keys()].filter(isBroad));
  return lessons.map((lesson) => ({ ...lesson, tags: lesson.tags.filter((tag) => !broadTags.has(normaliseTag(tag))) }));
}

function listTopicTerms(text: string): string[] {
  return extractTerms(text).filter((term) => !GENERIC.has(term) && !/^\d+$/.test(term));
}

/** "Tests" and "testing" are one tag. */
function normaliseTag(tag: string): string {
  return listTopicTerms(tag.replaceAll('-', ' ')).join(' ');
}

function listTagKeys({ tags }: Themed): string[] {
  return [...new Set(tags.map(normaliseTag))].filter(Boolean);
}

function weighText({ mission, takeaways, failures }: Themed): Map<string, number> {
  const assignWeight = (terms: string[], weight: number) => terms.map((term) => [term, weight] as const);
  const advice = listTopicTerms(takeaways.join('\n'));
  const toolCategories = [...advice, ...listTopicTerms(mission)].flatMap(
    (term) => technologyNamed(term)?.family.split(' ')[0] ?? [],
  );
  return new Map([
    ...assignWeight(listTopicTerms(failures.join('\n')), WEIGHTS.failure),
    ...assignWeight(listTopicTerms(toolCategories.join(' ')), WEIGHTS.toolCategory),
    ...assignWeight(advice, WEIGHTS.takeaway),
    ...assignWeight(listTopicTerms(mission), WEIGHTS.mission),
  ]);
}

/** What the lessons are about, in their own words, the most widely shared first. A tag counts for more than a word. */
export function rankTopics(lessons: Themed[]): string[] {
  const spellings = lessons.map(mapSpellings);
  const mentions = countOccurrences(spellings.map((own) => own.keys()));
  const tagged = countOccurrences(lessons.map(listTagKeys));
  const score = (key: string) => (mentions.get(key) ?? 0) + (tagged.get(key) ?? 0) + (technologyNamed(key) ? 0.5 : 0);
  const asTag = new Map(lessons.flatMap(({ tags }) => tags.map((tag) => [normaliseTag(tag), tag] as const)).reverse());
  const asWord = new Map(spellings.flatMap((own) => [...own]).reverse());
  const keys = [...mentions.keys()].filter((key) => key && score(key) > 1).sort((a, b) => score(b) - score(a));
  return keys.map((key) => asTag.get(key) ?? asWord.get(key) ?? key);
}

/** Maps the key of each tag and topic word to its spelling in the lesson. */
function mapSpellings({ tags, takeaways, mission }: Themed): Map<string, string> {
  const words = tokenise([...takeaways, mission].join('\n')).flatMap((token) => {
    const [term, ...more] = extractTokenTerms(token);
    return term && more.length === 0 && !GENERIC.has(term) && token.shape !== 'number'
      ? [[term, token.word] as const]
      : [];
  });
  return new Map([...tags.map((tag) => [normaliseTag(tag), tag] as const), ...words]);
}

/** Counts the lists that each key is in. No list may have a key twice. */
function countOccurrences(lists: Iterable<string>[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const keys of lists) for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}
