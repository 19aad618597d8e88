// Works out what a purge erases, what it offers to erase, and what it leaves. Nothing is written here.

import { listWordings, type MemoryEvent } from '../../facts/events';
import type { Fact } from '../../facts/facts';
import { normaliseId } from '../../facts/find';
import { foldFact } from '../../facts/history/fold';
import { idsOfFact } from '../../facts/tables/aliases';
import { allEvents, eventsAbout, eventsOfTurn } from '../../facts/tables/events';
import { factById } from '../../facts/tables/facts';
import { Refusal } from '../../lib/errors';
import type { Span } from '../../lib/secrets/span';
import { extractTerms, measureCoverage } from '../../lib/text/terms';
import {
  cutSpans,
  endsSentence,
  findSentenceSpans,
  findWords,
  joinWords,
  makeWordingFinder,
} from '../../lib/text/wordings';
import type { Database } from '../../store/database';
import { speakerOf, type Turn, turnId } from '../../store/turn';
import { allTurns } from '../../store/turns';
import type { Project } from '../../workspace/open';
import { findNamesIn, findPossibleSecretsIn, findValuesIn } from './clues';
import { type FilesHolding, findFilesHolding } from './files';

// Fewer words than these turn up by chance.
const MIN_WORDS = { wording: 3, turn: 6 };
const PARAPHRASE = { minCoverage: 0.75, minTermsInSummary: 3 };

export interface TurnCut {
  turn: Turn;
  /** What stays of its text. Empty if the whole turn goes. */
  rest: string;
}

export interface PurgePlan {
  facts: Fact[];
  /** The turns that it came from, and the agent's that repeat it. */
  turns: TurnCut[];
  /** Other turns that hold a value or a sentence of it. Empty in a plan that takes them. */
  offered: Turn[];
  /** Facts and turns that only share words with the target. They are reported, and not erased. */
  left: { facts: Fact[]; turns: Turn[] };
  /** Every wording that the facts have had. */
  wordings: string[];
  /** Sentences and strings that are kept out from now on. */
  sentences: string[];
  strings: string[];
  /** Takes the words out of any other stored text. */
  cut(text: string): string;
  files: FilesHolding;
}

/** What to purge. */
export interface PurgeTarget {
  facts: Fact[];
  turns?: Turn[];
  string?: string;
  /** For a purge that another store made: facts that stay, and the time after which the user's turns stay. */
  spared?: { factIds: Set<string>; after: string };
}

export function planPurge(project: Project, target: PurgeTarget, takesOffered: boolean): PurgePlan {
  const { db } = project;
  const everyFact = listFactsInLog(db);
  const { wordings, sentences, quotes, origins, values, names } = traceTarget(db, target);

  const spellings = new Set(target.facts.map(({ text }) => joinWords(findWords(text))));
  const isSame = ({ id, text }: Fact) => !target.spared?.factIds.has(id) && spellings.has(joinWords(findWords(text)));
  const keptFacts = everyFact.filter((fact) => !isSame(fact) && fact.source.speaker === 'user');
  const namedTurns = target.turns ?? [];
  const since = [...target.facts.map(({ source }) => source), ...namedTurns].map(({ at }) => at).sort()[0];
  const couldEcho = (turn: Turn) =>
    speakerOf(turn.kind) === 'agent' &&
    (turn.at >= (since ?? '') || origins.some((origin) => isAnswerTo(turn, origin)));
  const isOrigin = ({ key }: Turn) => origins.some((origin) => origin.key === key);

  // A value or name that the memory also has from elsewhere does not show that a turn repeats the target.
  const findClues = makeWordingFinder([...values, ...names]);
  const elsewhere = keptFacts.map(({ text }) => text);
  for (const turn of allTurns(db))
    if (!isOrigin(turn) && !couldEcho(turn) && findClues(turn.text).length > 0) elsewhere.push(turn.text);
  const isOnlyFromTarget = (clue: string) => makeWordingFinder([clue])(elsewhere.join('\n')).length === 0;
  const isAgentsOnly =
    target.facts.length === 0 && namedTurns.length > 0 && namedTurns.every(({ kind }) => speakerOf(kind) === 'agent');
  const ownClues = isAgentsOnly ? [] : [...values, ...names].filter(isOnlyFromTarget);
  const strings = [...new Set([...(target.string ? [target.string] : ownClues), ...(takesOffered ? values : [])])];

  const findKept = makeWordingFinder([
    ...keptFacts.flatMap(({ text, quote }) => (quotes.includes(quote) ? text : [text, quote])),
    ...listRestatedWordings(db, target),
  ]);
  const dropKeptSpans = (text: string, spans: Span[]) => {
    const kept = spans.length > 0 && !target.string ? findKept(text) : [];
    return spans.filter(({ start, end }) => !kept.some((span) => span.start <= start && end <= span.end));
  };
  const findEchoes = makeWordingFinder([...sentences, ...strings]);
  const findSentences = makeWordingFinder(sentences);
  const findStrings = makeWordingFinder(strings);
  const findValues = makeWordingFinder(values);
  const findOwnWords = makeWordingFinder([...quotes, ...sentences, ...strings, ...values]);
  const findMentions = makeWordingFinder([...values, ...names, ...wordings.flatMap(findPossibleSecretsIn)]);
  const cut = (text: string) => cutSpans(text, dropKeptSpans(text, findEchoes(text)));
  const mentions = (text: string) =>
    target.string ? text.toLowerCase().includes(target.string.toLowerCase()) : findMentions(text).length > 0;

  const turns: TurnCut[] = [];
  const offered: Turn[] = [];
  const mentioning: Turn[] = [];
  for (const turn of allTurns(db)) {
    const { text } = turn;
    if (target.spared && turn.at > target.spared.after && speakerOf(turn.kind) === 'user' && !isOrigin(turn)) continue;
    const repeated = findSentences(text).filter((span) => endsSentence(text, span));
    let spans = [...findStrings(text), ...(takesOffered ? repeated : [])];
    if (isOrigin(turn)) spans = findOwnWords(text);
    else if (couldEcho(turn)) spans = [...findEchoes(text), ...findParaphrasesIn(turn, origins, target.facts)];
    const rest = namedTurns.some(({ key }) => key === turn.key) ? '' : cutSpans(text, dropKeptSpans(text, spans));
    if (rest !== text) turns.push({ turn, rest });
    if (dropKeptSpans(rest, [...findValues(rest), ...(rest === text ? repeated : [])]).length > 0) offered.push(turn);
    else if (mentions(rest)) mentioning.push(turn);
  }

  const isNamed = (fact: Fact) => target.facts.some(({ id }) => id === fact.id);
  const isEcho = (fact: Fact) => fact.source.speaker === 'agent' && cut(fact.text) !== fact.text;
  const facts = [...target.facts, ...everyFact.filter((fact) => !isNamed(fact) && (isSame(fact) || isEcho(fact)))];
  const others = everyFact.filter((fact) => !facts.some(({ id }) => id === fact.id));
  return {
    facts,
    turns,
    offered,
    left: { facts: others.filter(({ text }) => mentions(text) || findSentences(text).length > 0), turns: mentioning },
    wordings: [...wordings, ...facts.flatMap((fact) => listTexts(db, fact))],
    sentences,
    strings,
    cut,
    files: findFilesHolding(project, facts, (text) => cut(text) !== text),
  };
}

/** Every text that the fact has had when it was added, and the one that it has now. */
export function listTexts(db: Database, { id, text }: Fact): string[] {
  return [text, ...eventsAbout(db, id).flatMap((event) => (event.type === 'added' ? event.statement.text : []))];
}

/** Includes facts that were undone: they are in no list, but their words are still in the log. */
export function listFactsInLog(db: Database): Fact[] {
  const ids = new Set<string>();
  for (const { type, subject } of allEvents(db)) if (type === 'added') ids.add(idsOfFact(db, subject)[0]);
  return [...ids].flatMap((id) => factById(db, id) ?? foldFact(eventsAbout(db, id)) ?? []);
}

/** Each name is a fact's id or a turn's id. A single name may also be a string. */
export function findPurgeTarget(db: Database, names: string[]): PurgeTarget {
  const everyFact = listFactsInLog(db);
  const targets = names.map((name) => findTargetById(db, normaliseId(name), everyFact));
  const found = targets.filter((target) => target !== undefined);
  if (found.length === names.length) {
    return {
      facts: [...new Set(found.flatMap(({ facts }) => facts))],
      turns: found.flatMap(({ turns = [] }) => turns),
    };
  }
  if (names.length > 1) throw explainUnknownId(names, targets.indexOf(undefined));
  const [string = ''] = names;
  if (findWords(string).length === 0)
    throw new Refusal('there is nothing to look for', 'Give an id, or a string that has a letter or a digit.');
  const find = makeWordingFinder([string]);
  return { string: string.trim(), facts: everyFact.filter(({ text }) => find(text).length > 0) };
}

function findTargetById(db: Database, id: string, everyFact: Fact[]): PurgeTarget | undefined {
  const [listedId] = idsOfFact(db, id);
  const fact = everyFact.find((candidate) => candidate.id === listedId);
  if (fact) return { facts: [fact] };
  const turn = [...allTurns(db)].find(({ key }) => turnId(key) === id);
  if (!turn) return undefined;
  const added = eventsOfTurn(db, turn.key).flatMap(({ type, subject }) =>
    type === 'added' ? idsOfFact(db, subject)[0] : [],
  );
  return { turns: [turn], facts: everyFact.filter((candidate) => added.includes(candidate.id)) };
}

/** A name that is not shaped like an id may be a secret, so the message gives only its position. */
function explainUnknownId(names: string[], index: number): Refusal {
  const id = normaliseId(names[index] ?? '');
  return new Refusal(
    /^[a-z\d]{5}$|^[^\Waeiou]{8}$/.test(id) ? `no fact or turn has the id "${id}"` : `argument ${index + 1} is no id`,
    'Nothing was erased. Give only ids, or one string in quotation marks.',
  );
}

/** Collects the target's wordings, values and names, and the turns that they came from. A string has none of these. */
function traceTarget(db: Database, { facts, turns = [], string }: PurgeTarget) {
  const events = (string ? [] : facts)
    .flatMap(({ id }) => eventsAbout(db, id))
    .filter(({ type }) => ['added', 'repeated', 'edited', 'reworded'].includes(type));
  const quotes = [...new Set(events.flatMap(listWordings))];
  const terms = facts.flatMap(({ text }) => extractTerms(text));
  const texts = events.flatMap((event) => ('quote' in event ? [] : listWordings(event).slice(-1)));
  // A quote such as "yes, the second one" says nothing of its fact.
  const wordings = quotes.filter((quote) => texts.includes(quote) || measureCoverage(extractTerms(quote), terms) > 0);
  const keys = new Set([...turns.map(({ key }) => key), ...events.map((event) => event.turn ?? event.change)]);
  const turnTexts = turns.map(({ text }) => text);
  const reasons = string ? [] : facts.flatMap(({ reason }) => reason ?? []);
  return {
    wordings,
    quotes,
    sentences: [
      ...wordings.filter((wording) => findWords(wording).length >= MIN_WORDS.wording),
      ...turnTexts.filter((text) => findWords(text).length >= MIN_WORDS.turn),
    ],
    origins: [...allTurns(db)].filter(({ key }) => keys.has(key)),
    values: [...new Set([...wordings, ...reasons, ...turnTexts].flatMap(findValuesIn))],
    names: [...new Set(wordings.flatMap(findNamesIn))],
  };
}

/** What the user said of the spared facts after an imported purge. A merged fact may list other words as its text. */
function listRestatedWordings(db: Database, { spared }: PurgeTarget): string[] {
  if (!spared) return [];
  const events = [...spared.factIds].flatMap((id) => eventsAbout(db, id));
  const isRestatement = (event: MemoryEvent) =>
    'source' in event && event.source.speaker === 'user' && event.at > spared.after;
  return events.filter(isRestatement).flatMap(listWordings);
}

function isAnswerTo(turn: Turn, origin: Turn): boolean {
  return origin.promptId !== null && turn.promptId === origin.promptId;
}

/** Sentences that put a fact in other words: in the reply to its prompt, or in a summary of its session. */
function findParaphrasesIn(turn: Turn, origins: Turn[], facts: Fact[]): Span[] {
  const isReply = origins.some((origin) => isAnswerTo(turn, origin));
  const isSummary = turn.kind === 'summary' && origins.some(({ sessionId }) => sessionId === turn.sessionId);
  if (!isReply && !isSummary) return [];
  const termSets = facts
    .map(({ text }) => extractTerms(text))
    .filter(({ length }) => !isSummary || length >= PARAPHRASE.minTermsInSummary);
  return findSentenceSpans(turn.text).filter(({ start, end }) => {
    const said = extractTerms(turn.text.slice(start, end));
    return termSets.some((terms) => measureCoverage(terms, said) >= PARAPHRASE.minCoverage);
  });
}
