import { Sentence } from '../lib/language/sentence';
import { toOneLine } from '../lib/text/controls';
import { capitalise, shorten, today } from '../lib/text/display';
import { keepLettersAndDigits } from '../lib/text/terms';
import { type Fact, isAgentsOwn, isFinding, type Kind, type Scope } from './facts';

const MAX_LINE_CHARACTERS = 600;
const KIND_LABELS: Record<Kind, string> = {
  goal: 'Goal',
  constraint: 'Rule',
  rejection: 'Ruled out',
  lesson: 'Lesson',
  decision: 'Chosen',
  task: 'Task',
  exploration: 'Open question',
};

/** Makes stored text safe as a Markdown list item: one line, which opens no heading, fence or quotation. */
export function formatItemText(text: string, limit = MAX_LINE_CHARACTERS): string {
  return shorten(toOneLine(text), limit).replace(/^(?:[#>]|```|~~~|[-*+] |\d+[.)] )/, '\\$&');
}

/** Quotes the user's words, or the fact's text if they were only a "yes" or the fact has been edited since. */
export function quoteFact(fact: Fact, limit: number): string {
  const isOwnWording =
    !fact.edited &&
    keepLettersAndDigits(fact.quote).includes(keepLettersAndDigits(fact.text).slice(0, 40)) &&
    fact.quote.length >= fact.text.length - 20;
  return `"${shorten(toOneLine(isOwnWording ? fact.quote : fact.text), limit)}"`;
}

/** The name of the teammate who shared the fact, or else `own`. */
export function nameSpeaker({ source }: Fact, own: string): string {
  return source.author ? toOneLine(source.author) : own;
}

/** The labels that follow a fact's text, such as "soft" or "due …". `branch` is the branch that is checked out. */
export function listFactDetails(fact: Fact, branch: string | null): string[] {
  const inText = (words: string) =>
    fact.text.includes(words) || keepLettersAndDigits(fact.text).includes(keepLettersAndDigits(words).slice(0, 30));
  const details = [
    ...listScopeLabels(fact),
    fact.guess && 'guess',
    fact.failing && 'its command last failed',
    fact.commitment !== 'leaning' && fact.commitment,
    fact.strength === 'soft' && 'soft',
    fact.scope === 'deferred' && 'for now',
    fact.reason && !inText(fact.reason) && `reason: ${fact.reason}`,
    fact.state && fact.state !== 'pending' && fact.state.replace('_', ' '),
    fact.priority && fact.priority !== 'normal' && `${fact.priority} priority`,
    fact.due && `due ${fact.due}`,
    !fact.appliesTo?.branch && fact.branch && branch && fact.branch !== branch && `on branch ${fact.branch}`,
    fact.source.author && `from ${fact.source.author}`,
    isFinding(fact) && "the agent's finding",
    fact.source.speaker === 'agent' && !isFinding(fact) && (isAgentsOwn(fact) ? "the agent's own" : "agent's list"),
  ];
  return details.flatMap((detail) => (detail ? shorten(toOneLine(detail), 200) : []));
}

export function isOverdue({ status, due }: Fact): boolean {
  return status === 'active' && due !== undefined && due < today();
}

function listScopeLabels({ appliesTo, personal }: Scope): string[] {
  const labels = [
    appliesTo?.path && `in ${appliesTo.path}`,
    appliesTo?.branch && `only on branch ${appliesTo.branch}`,
    appliesTo?.everywhere ? 'in all projects' : personal && 'personal',
  ];
  return labels.flatMap((label) => (label ? shorten(toOneLine(label), 200) : []));
}

/** The scope in brackets, to follow a quotation of the fact. Empty if it has none. */
export function formatScopeSuffix(scope: Scope): string {
  const labels = listScopeLabels(scope);
  return labels.length > 0 ? ` (${labels.join(', ')})` : '';
}

/** `namesKind` is for a heading that stands over facts of several kinds, as the team's does. */
export function formatFactLine(fact: Fact, branch: string | null, namesKind = false): string {
  const details = listFactDetails(fact, branch);
  const label = namesKind || fact.source.author ? `${KIND_LABELS[fact.kind]}: ` : '';
  return `- ${label}${formatItemText(fact.text)}${details.length > 0 ? ` (${details.join(', ')})` : ''} [${fact.id}]`;
}

/** A finished task without its "we need to" and "later", which would read as still to do. */
export function describeFinishedTask(task: string): string {
  const sentence = new Sentence(task);
  const [frame] = sentence.frames;
  if (!frame || !sentence.has('deferral', 'todo')) return task;
  const deferral = sentence.cueMatches.find(({ cue, from }) => cue === 'deferral' && from > frame.object);
  const from = frame.action && sentence.wordIs(frame.object, 'the a an') ? frame.object : frame.verb;
  return capitalise(sentence.slice(from, deferral?.from)) || task;
}
