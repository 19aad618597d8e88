import { extractTerms, findCommonTerms, measureCoverage } from '../../lib/text/terms';
import type { Draft } from '../events';
import { type Fact, isAgentsOwn, isApproved } from '../facts';
import { isSaidAfter } from '../history/order';
import { listEssentialTerms, type Position, parsePosition, parseWordList, shareAThing } from './position';
import type { Outcome, Surroundings } from './reconcile';

/** A remark that is no fact in itself, and matters only if there is a fact that it is about. */
export interface Signal {
  type: 'done' | 'cancel' | 'lift' | 'withdraw' | 'renumber' | 'retract' | 'commit';
  quote: string;
  /** For `withdraw`, the words that name the fact. */
  about?: string;
}

const NOTHING: Outcome = { drafts: [], toApprove: [] };

export function planSignal({ type, quote, about = quote }: Signal, surroundings: Surroundings): Outcome {
  const { source, justSaid } = surroundings;
  const earlier = surroundings.related.filter((fact) => !isSaidAfter(fact.source.at, source.at) && !isAgentsOwn(fact));
  const remark = parsePosition({ kind: 'lesson', text: quote });
  const retire = (facts: Fact[]): Draft[] =>
    facts.filter((fact) => fact.commitment !== 'locked').map(({ id }) => ({ type: 'superseded', subject: id, quote }));

  switch (type) {
    case 'done':
    case 'cancel': {
      const task = findMatchingTask(
        earlier.filter(({ kind }) => kind === 'task'),
        quote,
      );
      const state = type === 'done' ? 'done' : 'dropped';
      if (task) return { ...NOTHING, drafts: [{ type: 'moved', subject: task.id, state, quote }] };
      const isDropped = (fact: Fact) =>
        !isApproved(fact) &&
        (fact.kind === 'goal'
          ? shareAThing(remark.opposes, parsePosition(fact).favours)
          : fact.kind === 'decision' && dropsChosenTool(remark, parsePosition(fact)));
      return type === 'cancel' ? { ...NOTHING, drafts: retire(earlier.filter(isDropped)) } : NOTHING;
    }
    case 'lift': {
      const rules = earlier.filter(({ kind }) => kind === 'rejection' || kind === 'constraint');
      const rule = rules.find((fact) => isAbout(remark, parsePosition(fact)));
      return { ...NOTHING, drafts: retire(rule ? [rule] : []) };
    }
    case 'withdraw':
      return { ...NOTHING, drafts: retire(findFactsNamedBy(about, earlier, justSaid)) };
    case 'retract':
      // "That" is the last thing said. With more after it ("scratch that, use Paddle"), the rest says what is meant.
      if (justSaid.length > 1 && remark.terms.length > 0) return NOTHING;
      return { ...NOTHING, drafts: retire(justSaid.slice(-1).filter((fact) => !isApproved(fact))) };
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

/** The one fact that "the rule about X" names. If two fit equally, neither is. "That rule" is the one just said. */
function findFactsNamedBy(about: string, related: Fact[], justSaid: Fact[]): Fact[] {
  const topic = extractTerms(about).filter((term) => !parseWordList(NAMING_WORDING).includes(term));
  if (topic.length === 0) return justSaid.length === 1 ? justSaid : [];
  const isChoice = /\b(?:decision|choice|decided)\b/i.test(about);
  const isBan = /\b(?:ban|veto|rejection|prohibition|against|no|not|never)\b/i.test(about);
  const fitOf = (fact: Fact) => {
    const { terms, negative, sentence } = parsePosition(fact);
    const isOtherSort =
      fact.kind === 'task' || fact.kind === 'exploration' || (isBan && fact.kind === 'decision' && !negative);
    const named = measureCoverage(topic, [...terms, ...sentence.terms]);
    const isNamed = named >= 0.75 || (named >= 0.5 && measureCoverage(terms, topic) === 1);
    return isNamed && !isOtherSort
      ? named + measureCoverage(terms, topic) + Number(isChoice === (fact.kind === 'decision'))
      : 0;
  };
  const [best, second] = related.map((fact) => ({ fact, fit: fitOf(fact) })).sort((a, b) => b.fit - a.fit);
  return best?.fit && best.fit !== second?.fit ? [best.fact] : [];
}

const TASK_WORDING = 'todo task later add write build implement create set fix finish need eventually next week sprint';
const CLOSING_WORDING = `done finished completed complete shipped merged landed implemented fixed wrote written added built took
  care sorted handled live wrapped cancel cancelled scrapped dropped binned shelved forget skip remove kill drop scrap bother
  mind longer needed yesterday today morning night week last finally work feature item mark myself take list backlog hmm`;

/** The one task that the remark is about. If two fit equally, neither is. */
export function findMatchingTask(tasks: Fact[], remark: string): Fact | undefined {
  const framing = parseWordList(`${TASK_WORDING} ${CLOSING_WORDING}`);
  const topicOf = (terms: string[]) => terms.filter((term) => !framing.includes(term));
  const clauses = remark.split(/[,;:]| - | and | because /).map((clause) => topicOf(extractTerms(clause)));
  const fitOf = (task: Fact, said: string[]) => {
    const position = parsePosition(task);
    const [whole, head] = [topicOf(position.terms), topicOf(position.favours[0]?.terms ?? [])];
    const [covered, extra] = [measureCoverage(whole, said), said.length - findCommonTerms(said, whole).length];
    // A word that the task lacks points at other work: "the tests for the signup page".
    const isAbout =
      covered === 1
        ? extra <= 1
        : extra === 0 && (covered > 0.5 || (head.length > 1 && measureCoverage(head, said) === 1));
    return isAbout ? covered : 0;
  };
  const [best, second] = tasks
    .map((task) => ({ task, fit: Math.max(...clauses.map((said) => fitOf(task, said))) }))
    .sort((a, b) => b.fit - a.fit);
  return best?.fit && best.fit !== second?.fit ? best.task : undefined;
}

/** "Remove Redis, we don't need it" names the one chosen tool, and nothing else. A plain refusal speaks for itself. */
function dropsChosenTool({ sentence }: Position, { favours }: Position): boolean {
  const topic = sentence.terms.filter((term) => !parseWordList(CLOSING_WORDING).includes(term));
  const isPlainRefusal = sentence.has('drop', 'dismissal');
  return (
    !isPlainRefusal &&
    sentence.has('negation') &&
    favours.length === 1 &&
    topic.length > 0 &&
    topic.join() === favours[0]?.names.join()
  );
}

function isAbout(remark: Position, rule: Position): boolean {
  const said = extractTerms(remark.sentence.text);
  if (
    rule.opposes.some(
      (thing) => thing.whole && thing.names.length > 0 && measureCoverage(listEssentialTerms(thing), said) === 1,
    )
  )
    return true;
  const framing = extractTerms('forget drop ignore lift rule ban fine allowed applies longer scrap remove');
  const topic = said.filter((term) => !framing.includes(term));
  return (
    measureCoverage(rule.terms, said) > 0.6 ||
    (remark.sentence.text.includes(' rule') && measureCoverage(topic, rule.terms) === 1)
  );
}

const NUMBER_WORDING =
  'bump raise lower increase decrease reduce change set limit cap max extend shorten drop low high requirement threshold target rule';

/** "Make that 45 minutes" becomes the old fact with the new number. */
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
    const { kind, category, strength, scope, commitment } = fact;
    const text = fact.text.replace(old.label, () => label);
    const statement = {
      kind,
      text,
      quote: remark.sentence.text,
      confidence: 1,
      origin: 'outright' as const,
      category,
      strength,
      scope,
      commitment: commitment && ('leaning' as const),
    };
    const id = newId();
    const added: Draft = { type: 'added', subject: id, statement, source };
    if (commitment === 'locked')
      return [added, { type: 'raised', subject: newId(), facts: [fact.id, id], severity: 'blocking' }];
    return [added, { type: 'superseded', subject: fact.id, by: id }];
  }
  return [];
}
