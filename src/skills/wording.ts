// A skill in its lessons' own words.
import { itemText } from '../brief/wording';
import { capitalised, shorten } from '../text/display';
import { squeezed } from '../text/terms';
import { adviceOf, contradicts, HISTORY_HEADINGS } from './conflicts';
import type { Lesson } from './lesson';
import { listed } from './markdown';
import { MAX_DESCRIPTION_CHARACTERS } from './skill';
import { topicsOf } from './themes';

const DESCRIPTION_TOPICS = 6;
const MAX_FAILURES = 10;

export function themeOf(lessons: Lesson[]): string {
  return topicsOf(lessons)[0]?.replaceAll('-', ' ') ?? 'this project';
}

/** The description is all that the agent sees before it decides to load a skill. */
export function descriptionOf(lessons: Lesson[]): string {
  const topics = topicsOf(lessons).slice(0, DESCRIPTION_TOPICS);
  const missions = [...new Set(lessons.map(missionOf).filter(Boolean))];
  const when = `Use when a task involves ${listed(topics.map((topic) => topic.replaceAll('-', ' '))) || 'this project'}, before changing anything.`;
  const origin = missions.length > 0 ? ` Learned from: ${missions.join('; ')}.` : '';
  return shorten(`This project's lessons about ${themeOf(lessons)}. ${when}${origin}`, MAX_DESCRIPTION_CHARACTERS);
}

/** What the work was. Empty for a lesson from the memory, whose mission is only its takeaway again. */
export function missionOf({ mission, takeaways }: Lesson): string {
  const isTakeaway = takeaways.some((takeaway) => squeezed(takeaway).startsWith(squeezed(mission)));
  return isTakeaway ? '' : mission.replace(/\.$/, '');
}

export function bodyOf(title: string, lessons: Lesson[]): string {
  const introduction =
    'Earlier sessions learned this the hard way. Any file in `references/` beside this one holds more.';
  return `# ${capitalised(title)}\n\n${introduction}\n\n${adviceSections(lessons)}`;
}

/** Each takeaway once, oldest first. Where two lessons disagree, the newer holds. */
export function adviceSections(lessons: Lesson[]): string {
  const dated = lessons
    .toSorted((a, b) => a.date.localeCompare(b.date) || a.path.localeCompare(b.path))
    .flatMap((lesson) => lesson.takeaways.map((text) => ({ lesson, advice: adviceOf(text) })));
  const replaced = dated.filter(({ lesson, advice }, index) =>
    dated.slice(index).some((later) => later.lesson !== lesson && contradicts(later.advice, advice)),
  );
  const textsOf = (some: typeof dated) => some.map(({ advice }) => advice.text);
  return [
    section('What to do', textsOf(dated.filter((takeaway) => !replaced.includes(takeaway)))),
    section(HISTORY_HEADINGS.failures, lessons.flatMap(({ failures }) => failures).slice(-MAX_FAILURES)),
    section(HISTORY_HEADINGS.replaced, textsOf(replaced)),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function section(heading: string, items: string[]): string {
  const distinct = [...new Map(items.map((item) => [squeezed(item) || item, item])).values()];
  return distinct.length > 0 ? `## ${heading}\n\n${distinct.map((item) => `- ${itemText(item)}`).join('\n')}` : '';
}
