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
const WEIGHTS = { tag: 1.5, mission: 0.9, takeaway: 1, toolsJob: 0.8, failure: 0.6 };
// A term that no other lesson has says nothing of a theme, and must not drown those that do.
const UNSHARED_WEIGHT = 0.5;
// A term that more lessons than this have, and more than a quarter of them, says less and less.
const COMMON_LESSONS = 8;
const SHARED_TAG = 0.3;
const TAG_OVERLAP = 0.4;
// Whoever tagged two lessons with nothing in common saw them as different themes.
const OTHER_TAGS_DISCOUNT = 0.45;
const LABEL_LESSONS = { atLeast: 4, surely: 10 };

export type Themed = Pick<Lesson, 'mission' | 'tags' | 'takeaways' | 'failures'>;

/** How alike two of these lessons are, from their tags and their text: 0 for nothing in common, 1 or more for all. */
export function makeSimilarityMeasure<Item extends Themed>(lessons: Item[]): (one: Item, other: Item) => number {
  const profiles = new Map(lessons.map((lesson) => [lesson, { tags: tagKeys(lesson), weights: weightsOf(lesson) }]));
  const holders = tally([...profiles.values()].map(({ weights }) => weights.keys()));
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
      return text + SHARED_TAG + (TAG_OVERLAP * sharedTags) / (a.tags.length + b.tags.length - sharedTags);
    return a.tags.length > 0 && b.tags.length > 0 ? text * OTHER_TAGS_DISCOUNT : text;
  };
}

/**
 * The lessons without the tags that only label them, such as "typescript" or "backend": many lessons have such a tag,
 * few of them speak of it, and their other tags part them into themes.
 */
export function dropBroadTags<Item extends Themed>(lessons: Item[]): Item[] {
  const profiles = lessons.map((lesson) => ({ tags: tagKeys(lesson), terms: [...textWeights(lesson).keys()] }));
  const counts = tally(profiles.map(({ tags }) => tags));
  const isLabel = (tag: string) => {
    const holders = profiles.filter(({ tags }) => tags.includes(tag));
    const speaking = holders.filter(({ terms }) => tag.split(' ').some((term) => terms.includes(term)));
    if (holders.length < LABEL_LESSONS.atLeast || speaking.length >= holders.length / 3) return false;
    const others = [...tally(holders.map(({ tags }) => tags))];
    const themes = others.filter(([other, count]) => (counts.get(other) ?? 0) > 1 && count <= holders.length / 2);
    const parted = holders.filter(({ tags }) => themes.some(([theme]) => tags.includes(theme)));
    return holders.length >= LABEL_LESSONS.surely || (themes.length > 2 && parted.length > holders.length / 2);
  };
  const labels = new Set([...counts.keys()].filter(isLabel));
  return lessons.map((lesson) => ({ ...lesson, tags: lesson.tags.filter((tag) => !labels.has(keyOf(tag))) }));
}

function telling(text: string): string[] {
  return extractTerms(text).filter((term) => !GENERIC.has(term) && !/^\d+$/.test(term));
}

/** "Tests" and "testing" are one tag. */
function keyOf(tag: string): string {
  return telling(tag.replaceAll('-', ' ')).join(' ');
}

function tagKeys({ tags }: Themed): string[] {
  return [...new Set(tags.map(keyOf))].filter(Boolean);
}

function textWeights({ mission, takeaways, failures }: Themed): Map<string, number> {
  const weighted = (terms: string[], weight: number) => terms.map((term) => [term, weight] as const);
  const advice = telling(takeaways.join('\n'));
  const jobs = [...advice, ...telling(mission)].flatMap((term) => technologyNamed(term)?.family.split(' ')[0] ?? []);
  return new Map([
    ...weighted(telling(failures.join('\n')), WEIGHTS.failure),
    ...weighted(telling(jobs.join(' ')), WEIGHTS.toolsJob),
    ...weighted(advice, WEIGHTS.takeaway),
    ...weighted(telling(mission), WEIGHTS.mission),
  ]);
}

function weightsOf(lesson: Themed): Map<string, number> {
  const weights = textWeights(lesson);
  for (const term of tagKeys(lesson).flatMap((tag) => tag.split(' '))) weights.set(term, WEIGHTS.tag);
  return weights;
}

/** What the lessons are about, in their own words, the most widely shared first. A tag counts for more than a word. */
export function rankTopics(lessons: Themed[]): string[] {
  const spellings = lessons.map(spellingsIn);
  const mentions = tally(spellings.map((own) => own.keys()));
  const tagged = tally(lessons.map(tagKeys));
  const score = (key: string) => (mentions.get(key) ?? 0) + (tagged.get(key) ?? 0) + (technologyNamed(key) ? 0.5 : 0);
  const asTag = new Map(lessons.flatMap(({ tags }) => tags.map((tag) => [keyOf(tag), tag] as const)).reverse());
  const asWord = new Map(spellings.flatMap((own) => [...own]).reverse());
  const keys = [...mentions.keys()].filter((key) => key && score(key) > 1).sort((a, b) => score(b) - score(a));
  return keys.map((key) => asTag.get(key) ?? asWord.get(key) ?? key);
}

/** Each of a lesson's tags and telling words, by its key. */
function spellingsIn({ tags, takeaways, mission }: Themed): Map<string, string> {
  const words = tokenise([...takeaways, mission].join('\n')).flatMap((token) => {
    const [term, ...more] = extractTokenTerms(token);
    return term && more.length === 0 && !GENERIC.has(term) && token.shape !== 'number'
      ? [[term, token.word] as const]
      : [];
  });
  return new Map([...tags.map((tag) => [keyOf(tag), tag] as const), ...words]);
}

/** In how many of the lists each key is. No list has a key twice. */
function tally(lists: Iterable<string>[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const keys of lists) for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}
