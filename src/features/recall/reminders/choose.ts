import { parsePosition } from '../../../facts/compare/position';
import type { Fact, Kind } from '../../../facts/facts';
import { formatScopeSuffix, nameSpeaker, quoteFact } from '../../../facts/format';
import type { Sentence } from '../../../lib/language/sentence';
import { formatDay } from '../../../lib/text/display';
import { goesAgainstFact, touchesFact } from './relevance';

export const REMINDERS_PER_SESSION = 30;
const MAX_LINES = 3;
const QUOTE_CHARACTERS = 200;

const LABELS: Record<Kind, string> = {
  rejection: 'ruled this out',
  constraint: 'set this rule',
  lesson: 'pointed this out',
  decision: 'chose this',
  goal: 'set this goal',
  task: 'left this for later',
  exploration: 'left this open',
};

export interface Reminder {
  /** What must not be brought up again before the next compaction. */
  ids: string[];
  line: string;
}

interface Situation {
  sessionId: string;
  sentences: Sentence[];
  /** Facts that the prompt may touch, among them any that it has just replaced. */
  facts: Fact[];
  blocking: { id: string; facts: [Fact, Fact] }[];
  shown: Map<string, 'seen' | 'reminded'>;
  budget: number;
}

export function chooseReminders({ sessionId, sentences, facts, blocking, shown, budget }: Situation): Reminder[] {
  const tensions = blocking
    .filter(({ id }) => shown.get(id) !== 'reminded')
    .map(({ id, facts: [locked, newer] }) => ({
      ids: [id, locked.id],
      line: `${formatWhoSaid(locked, 'locked this')}; ${quoteFact(newer, 120)} goes against it, and the user has not resolved that (tension ${id})`,
    }));
  const isReversal = sentences.some((sentence) => sentence.has('reversal'));
  const due = facts.flatMap((fact) => {
    const label = LABELS[fact.kind];
    const isAlreadyReminded = shown.get(fact.id) === 'reminded' || tensions.some(({ ids }) => ids.includes(fact.id));
    if (fact.source.speaker === 'agent' || isAlreadyReminded || fact.guess) return [];
    const isBinding = !['goal', 'task', 'exploration'].includes(fact.kind);
    // Someone who says that they have changed their mind needs no reminder of what they thought.
    if (fact.status !== 'active')
      return isReversal || !isBinding
        ? []
        : [{ fact, against: true, line: `${formatWhoSaid(fact, label)}; this prompt replaces it [${fact.id}]` }];
    const position = parsePosition(fact);
    const against = isBinding && sentences.some((sentence) => goesAgainstFact(sentence, position));
    // The model knows this session's facts and needs only an id to replace one, which a question never does.
    const needingId =
      fact.source.sessionId === sessionId ? sentences.filter(({ isQuestion }) => !isQuestion) : sentences;
    const isDue = against || (!shown.has(fact.id) && needingId.some((sentence) => touchesFact(sentence, position)));
    return isDue ? [{ fact, against, line: `${formatWhoSaid(fact, label)} [${fact.id}]` }] : [];
  });
  const reminders = due.sort((a, b) => Number(b.against) - Number(a.against)).slice(0, Math.max(0, budget));
  return [...tensions, ...reminders.map(({ fact, line }) => ({ ids: [fact.id], line }))].slice(0, MAX_LINES);
}

export function formatReminders(reminders: Reminder[]): string {
  return reminders.map(({ line }) => `Forge: ${line}`).join('\n');
}

function formatWhoSaid(fact: Fact, label: string): string {
  return `on ${formatDay(fact.source.at)} ${nameSpeaker(fact, 'the user')} ${label}: ${quoteFact(fact, QUOTE_CHARACTERS)}${formatScopeSuffix(fact)}`;
}
