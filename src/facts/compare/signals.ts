import { extractTerms, findCommonTerms, measureCoverage } from '../../lib/text/terms';
import type { Draft } from '../events';
import { type Fact, holdsOnBranch, isAgentsOwn, isApproved, type Scope } from '../facts';
import { isSaidAfter } from '../history/order';
import {
  isNamedChoice,
  listEssentialTerms,
  type Position,
  parsePosition,
  parseWordList,
  shareAThing,
} from './position';
import { deriveStatement, type Outcome, type Surroundings } from './reconcile';
import { coversScope } from './scope';

/** A sentence that states no fact but changes a stored one, such as "the export is done" or "scratch that". */
export interface Signal extends Scope {
  type: 'done' | 'cancel' | 'lift' | 'withdraw' | 'renumber' | 'retract' | 'commit';
  quote: string;
  /** For `withdraw`, the words that name the fact. */
  about?: string;
}

const NOTHING: Outcome = { drafts: [], toApprove: [] };

export function planSignal(signal: Signal, surroundings: Surroundings): Outcome {
  const { type, quote, about = quote } = signal;
  const { source, branch } = surroundings;
  // "Redis is fine on this branch" lifts no rule of the whole repository.
  const isInReach = (fact: Fact) => holdsOnBranch(fact, branch) && (fact.kind === 'task' || coversScope(signal, fact));
  const justSaid = surroundings.justSaid.filter(isInReach);
  const earlier = surroundings.related.filter(
    (fact) => !isSaidAfter(fact.source.at, source.at) && !isAgentsOwn(fact) && isInReach(fact),
  );
  const remark = parsePosition({ kind: 'lesson', text: quote });
  const retire = (...facts: (Fact | undefined)[]): Outcome => ({
    ...NOTHING,
    drafts: facts.flatMap((fact) =>
      fact && fact.commitment !== 'locked' ? { type: 'superseded', subject: fact.id, quote } : [],
    ),
  });

  switch (type) {
    case 'done':
    case 'cancel': {
      const tasks = earlier.filter(({ kind }) => kind === 'task');
      const task = findMatchingTask(tasks, quote);
      const state = type === 'done' ? 'done' : 'dropped';
      if (task) return { ...NOTHING, drafts: [{ type: 'moved', subject: task.id, state, quote }] };
      const isDropped = (fact: Fact) =>
        !isApproved(fact) &&
        (fact.kind === 'goal'
          ? shareAThing(remark.opposes, parsePosition(fact).favours)
          : fact.kind === 'decision' && dropsChosenTool(remark, parsePosition(fact)));
      return type === 'cancel' ? retire(...earlier.filter(isDropped)) : NOTHING;
    }
    case 'lift': {
      const rules = earlier.filter(({ kind }) => kind === 'rejection' || kind === 'constraint');
      return retire(rules.find((fact) => namesRule(remark, parsePosition(fact))));
    }
    case 'withdraw':
      return retire(findFactNamedBy(about, earlier, justSaid));
    case 'retract':
      // "That" is the last thing said. With more after it ("scratch that, use Paddle"), the rest says what is meant.
      if (justSaid.length > 1 && remark.terms.length > 0) return NOTHING;
      return retire(...justSaid.slice(-1).filter((fact) => !isApproved(fact)));
    case 'renumber':
      return { ...NOTHING, drafts: planNumberChange(remark, [...justSaid, ...earlier], surroundings) };
    case 'commit': {
      const named = earlier.filter((fact) =>
        parsePosition(fact).favours.some((thing) => measureCoverage(thing.names, extractTerms(quote)) === 1),
      );
      const candidates = named.length > 0 || remark.sentence.hasName() ? named : justSaid;
      return { ...NOTHING, toApprove: candidates.filter(({ commitment }) => commitment === 'leaning').slice(0, 1) };
    }
  }
}

const NAMING_WORDING = `rule ban constraint restriction requirement policy convention guideline instruction prohibition veto
  decision choice rejection said say told chose rejected decided agreed made gave set regarding forbid earlier old previous last yesterday`;

/** Finds the fact that "the rule about X" names. A bare "that rule" is the one that was just stated. */
function findFactNamedBy(about: string, related: Fact[], justSaid: Fact[]): Fact | undefined {
  const topic = extractTerms(about).filter((term) => !parseWordList(NAMING_WORDING).includes(term));
  if (topic.length === 0) return justSaid.length === 1 ? justSaid[0] : undefined;
  const isChoice = /\b(?:decision|choice|decided)\b/i.test(about);
  const isBan = /\b(?:ban|veto|rejection|prohibition|against|no|not|never)\b/i.test(about);
  const measureFit = (fact: Fact) => {
    const { terms, negative, sentence } = parsePosition(fact);
    const isOtherSort =
      fact.kind === 'task' || fact.kind === 'exploration' || (isBan && fact.kind === 'decision' && !negative);
    const named = measureCoverage(topic, [...terms, ...sentence.terms]);
    const isNamed = named >= 0.75 || (named >= 0.5 && measureCoverage(terms, topic) === 1);
    return isNamed && !isOtherSort
      ? named + measureCoverage(terms, topic) + Number(isChoice === (fact.kind === 'decision'))
      : 0;
  };
  return findClearBest(related, measureFit);
}

const TASK_WORDING = 'todo task later add write build implement create set fix finish need eventually next week sprint';
const CLOSING_WORDING = `done finished completed complete shipped merged landed implemented fixed wrote written added built took
  care sorted handled live wrapped cancel cancelled scrapped dropped binned shelved forget skip remove kill drop scrap bother
  mind longer needed yesterday today morning night week last finally work feature item mark myself take list backlog hmm`;

/** Finds the one task that a remark such as "the export is done" is about. */
export function findMatchingTask(tasks: Fact[], remark: string): Fact | undefined {
  const framing = parseWordList(`${TASK_WORDING} ${CLOSING_WORDING}`);
  const keepTopicTerms = (terms: string[]) => terms.filter((term) => !framing.includes(term));
  const clauses = remark.split(/[,;:]| - | and | because /).map((clause) => keepTopicTerms(extractTerms(clause)));
  const measureFit = (task: Fact, said: string[]) => {
    const position = parsePosition(task);
    const [whole, head] = [keepTopicTerms(position.terms), keepTopicTerms(position.favours[0]?.terms ?? [])];
    const [covered, extra] = [measureCoverage(whole, said), said.length - findCommonTerms(said, whole).length];
    // A word that the task lacks points at other work: "the tests for the signup page".
    const isAbout =
      covered === 1
        ? extra <= 1
        : extra === 0 && (covered > 0.5 || (head.length > 1 && measureCoverage(head, said) === 1));
    return isAbout ? covered : 0;
  };
  return findClearBest(tasks, (task) => Math.max(...clauses.map((said) => measureFit(task, said))));
}

/** The fact that fits best, unless none fits or two fit equally. */
function findClearBest(facts: Fact[], measureFit: (fact: Fact) => number): Fact | undefined {
  const [best, second] = facts.map((fact) => ({ fact, fit: measureFit(fact) })).sort((a, b) => b.fit - a.fit);
  return best?.fit && best.fit !== second?.fit ? best.fact : undefined;
}

/** True for "Remove Redis, we don't need it" if Redis is the only choice. A plain refusal becomes a fact instead. */
function dropsChosenTool({ sentence }: Position, { favours }: Position): boolean {
  const topic = sentence.terms.filter((term) => !parseWordList(CLOSING_WORDING).includes(term));
  if (sentence.has('drop', 'dismissal') || !sentence.has('negation')) return false;
  return favours.length === 1 && topic.length > 0 && topic.join() === favours[0]?.names.join();
}

function namesRule(remark: Position, rule: Position): boolean {
  const said = extractTerms(remark.sentence.text);
  const namedThings = rule.opposes.filter(isNamedChoice);
  if (namedThings.some((thing) => measureCoverage(listEssentialTerms(thing), said) === 1)) return true;
  const framing = extractTerms('forget drop ignore lift rule ban fine allowed applies longer scrap remove');
  const topic = said.filter((term) => !framing.includes(term));
  return (
    measureCoverage(rule.terms, said) > 0.6 ||
    (remark.sentence.text.includes(' rule') && measureCoverage(topic, rule.terms) === 1)
  );
}

const NUMBER_WORDING =
  'bump raise lower increase decrease reduce change set limit cap max extend shorten drop low high requirement threshold target rule';

/** Plans the events for "make that 45 minutes": a copy of the old fact with the new number replaces it. */
function planNumberChange(remark: Position, candidates: Fact[], { justSaid, source, newId }: Surroundings): Draft[] {
  const framing = extractTerms(NUMBER_WORDING);
  const topic = remark.terms.filter((term) => !framing.includes(term));
  for (const fact of candidates) {
    const { numbers, terms } = parsePosition(fact);
    const wanted = remark.numbers.findLast(({ value }) => !numbers.some((old) => old.value === value));
    const old = numbers.length === 1 ? numbers[0] : numbers.find(({ unit }) => unit === wanted?.unit);
    const isMeant = topic.length === 0 ? justSaid.includes(fact) : measureCoverage(topic, terms) >= 0.75;
    if (!wanted || !old || !isMeant || fact.kind === 'task') continue;
    const label = wanted.unit
      ? wanted.label
      : old.label.replace(/^[$~£€]?[\w.,]+?(?=[a-z%]*$|\s)/i, () => wanted.label);

    const text = fact.text.replace(old.label, () => label);
    const statement = deriveStatement(fact, text, remark.sentence.text);
    const id = newId();
    const added: Draft = { type: 'added', subject: id, statement, source };
    if (fact.commitment === 'locked')
      return [added, { type: 'raised', subject: newId(), facts: [fact.id, id], severity: 'blocking' }];
    return [added, { type: 'superseded', subject: fact.id, by: id }];
  }
  return [];
}
