import { ACTION_CUES, type Action, type CueMatch, LEAD_CUES, type Lead } from './cues';
import type { TaggedText } from './tagged-text';

/** The structure of an English clause: lead, negation, verb and object, as in "we will | never | use | …". */
export interface Frame {
  /** `command` is a bare imperative. */
  lead: Lead | 'command';
  action: Action | undefined;
  negated: boolean;
  /** It says always, never or only. */
  absolute: boolean;
  /** It stands under an "if", a "would" or a "they say", so the user is not asserting it. */
  indirect: boolean;
  /** Token positions: the start of its clause, its first word, its verb, what follows the verb, the next pause. */
  clause: number;
  from: number;
  verb: number;
  object: number;
  to: number;
}

const BARE_SUBJECTS = ['will', 'is going to', 'we', 'i', 'we are', 'i am', 'we have', 'i have'];
// After "always" or "never" these show a statement about the past or about a third party, not a rule.
const NOT_A_VERB =
  /(?:[^e]ed|[^su]s|..ing)$|^(?:mind|been|seen|heard|had|got|was|saw|knew|thought|the|an?|it|on|in|at|)$/;

export function startsClause(sentence: TaggedText, index: number): boolean {
  return sentence.isPause(index - 1) || sentence.wordIs(index - 1, 'and but so then also because');
}

export function parseFrames(sentence: TaggedText): Frame[] {
  const frames: Frame[] = [];
  let clause = 0;
  let imperative = sentence.opening;
  for (let index = 0; index < sentence.length; index++) {
    if (index > 0 && startsClause(sentence, index)) {
      clause = index;
      imperative = sentence.afterFillers(index);
    }
    // "From now on write …" and "in this repo never …" need no comma.
    if (index === imperative) imperative = sentence.at(index, ['standing'])?.to ?? index;
    const isRunOn = frames.length > 0 && startsRunOnRule(sentence, index);
    const frame = parseFrameAt(sentence, index, clause, index === imperative || isRunOn);
    if (!frame) continue;
    frames.push(frame);
    index = Math.max(index, frame.object - 1);
  }
  return frames;
}

/** With no punctuation: "use postgres for storage never edit the schema by hand". */
function startsRunOnRule(sentence: TaggedText, index: number): boolean {
  const opensRule = sentence.wordIs(index, 'never always') || sentence.tokens[index]?.raw.toLowerCase() === 'dont';
  return opensRule && sentence.word(index) !== 'not' && sentence.hasContent(index - 1, index);
}

function parseFrameAt(sentence: TaggedText, from: number, clause: number, mayCommand: boolean): Frame | undefined {
  const first = sentence.at(from, LEAD_CUES);
  if (!first && !mayCommand) return undefined;
  const { lead, verb } = findVerb(sentence, first, from);
  const found = sentence.at(verb, ACTION_CUES);
  // "We're binning X" and "we nixed X" choose; "we added X" and "adding X fails" only report.
  const isReport =
    found?.inflected && (!lead || (sentence.word(verb).endsWith('ed') && !['adopt', 'drop'].includes(found.cue)));
  const action = isReport ? undefined : found;
  const absolute = sentence.hasBetween(from, verb, 'absolute');
  const hasVerb = action !== undefined || !NOT_A_VERB.test(sentence.word(verb));

  if (!lead) {
    // A verb that the lexicon lacks is a command after "never" or "do not", and in "from now on reply in French".
    const followsHenceforth = sentence.wordIs(from + 1, 'in me the all') && sentence.hasBetween(0, from, 'henceforth');
    const isCommand = action || (hasVerb && (absolute || sentence.word(from) === 'do' || followsHenceforth));
    if (!isCommand || (sentence.word(from) === 'not' && action?.cue !== 'adopt')) return undefined;
  } else if (BARE_SUBJECTS.includes(sentence.phrase(lead)) && !action && !(absolute && hasVerb)) return undefined;

  const object = action?.to ?? verb;
  const isSupposed = sentence.hasBetween(clause, from, 'condition') || sentence.wordIs(from - 1, 'would might because');
  return {
    lead: lead?.cue ?? 'command',
    action: action?.cue,
    negated: sentence.hasBetween(from, verb, 'negation'),
    absolute,
    // "Legal says we must …" binds the project, whoever said it.
    indirect: isSupposed || (isReported(sentence, from) && !(lead?.cue === 'must' && sentence.word(from) === 'we')),
    clause,
    from,
    verb,
    object,
    to: sentence.nextPause(object),
  };
}

type LeadMatch = CueMatch & { cue: Lead };

/** Steps over adverbs, and from a bare subject to the lead that follows it: "we | must", "I am | leaning towards". */
function findVerb(sentence: TaggedText, first: LeadMatch | undefined, from: number) {
  let lead = first;
  let verb = first?.to ?? from;
  for (;;) {
    const next = lead?.cue === 'intent' || lead?.cue === 'settled' ? sentence.at(verb, LEAD_CUES) : undefined;
    const adverb = sentence.at(verb, ['adverb', 'negation']);
    const action = sentence.at(verb, ACTION_CUES);
    // "Do" and "be" are verbs of their own, except in "do not" and "be using".
    const isAuxiliary = action?.to === verb + 1 && sentence.wordIs(verb + 1, 'not using going');
    if (next && next.cue !== 'intent' && sentence.word(verb) !== 'i') [lead, verb] = [next, next.to];
    else if (adverb && (!action || isAuxiliary)) verb = adverb.to;
    else return { lead, verb };
  }
}

/** Someone other than the user said what starts at `index`. */
export function isReported(sentence: TaggedText, index: number): boolean {
  return sentence.cueMatches.some(
    ({ cue, from }) => cue === 'report' && from < index && !sentence.wordIs(from - 1, 'i we'),
  );
}
