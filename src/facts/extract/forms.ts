// The few wordings that announce something lasting. Anything else is left to the agent's notes and to the record.
import { type Frame, isReported } from '../../lib/language/frames';
import type { Sentence } from '../../lib/language/sentence';
import type { Kind } from '../facts';

const MAX_MUST_TOKENS = 12;
const MAX_FOREIGN_TERMS = 16;

const LABELS: [Kind, RegExp][] = [
  ['constraint', /^(?:(?:new|hard|house|project|ground|one more) )?(?:rule|constraint|convention|policy)s?$/],
  ['decision', /^(?:final )?decisions?$/],
  ['task', /^(?:todo|to-do|backlog)s?$/],
  ['goal', /^(?:project )?goal$/],
  ['exploration', /^open questions?$/],
  ['rejection', /^(?:non-goals?|ruled out|out of scope)$/],
  ['lesson', /^(?:gotcha|lesson)s?(?: learned)?$/],
];

/** The kind of fact that a sentence's wording announces, if it has one of the outright forms. */
export function classifyOutrightForm(sentence: Sentence): Kind | undefined {
  if (sentence.length - sentence.opening < 2) return undefined;
  const labelEnd = sentence.tokens.findIndex(({ word }) => word === ':');
  const labelled = labelEnd > 0 && sentence.hasContent(labelEnd) && classifyLabel(sentence, labelEnd);
  if (labelled) return labelled;
  if (leavesChoiceOpen(sentence)) return 'exploration';
  if (sentence.isQuestion || sentence.has('hedge', 'guess')) return undefined;
  if (statesGoal(sentence)) return 'goal';

  const clauses = listAssertedClauses(sentence);
  const kinds = clauses.map((clause) => classifyClause(sentence, clause));
  if (kinds.includes('decision') && kinds[0] !== 'constraint') return 'decision';
  if (refusesByName(sentence)) return 'rejection';
  const kind = kinds.find(Boolean);
  if (kind) return kind;
  if (isReported(sentence, sentence.length)) return undefined;
  if (defersWork(sentence, clauses)) return 'task';
  if (choosesWithoutVerb(sentence)) return 'decision';
  if (sentence.has('henceforth') && sentence.terms.length > 1) return 'constraint';
  if (sentence.at(sentence.opening, ['remember'])) return 'lesson';
  return classifyOtherLanguage(sentence);
}

/** The kind that a label such as "Rule:" or a list's heading names. `end` is the position of its colon. */
export function classifyLabel(sentence: Sentence, end: number): Kind | undefined {
  const label = sentence.phrase({ from: sentence.opening < end ? sentence.opening : 0, to: end });
  return LABELS.find(([, pattern]) => pattern.test(label))?.[0];
}

/** The kind of a sentence that counts only if it switches, reverses or settles a stored fact. */
export function classifyChange(sentence: Sentence): Kind | undefined {
  if (sentence.isQuestion || sentence.has('hedge', 'guess') || isReported(sentence, sentence.length)) return undefined;
  const clauses = listAssertedClauses(sentence);
  const does = (...actions: string[]) =>
    clauses.some(({ action = '', negated }) => !negated && actions.includes(action));
  if (does('switch', 'replace') || sentence.has('verdict')) return 'decision';
  if (does('adopt') && (sentence.has('reversal') || clauses[0]?.lead !== 'command')) return 'decision';
  if (does('drop') && sentence.hasName()) return 'rejection';
  if (!sentence.has('reversal', 'correction')) return undefined;
  if (clauses.some(({ lead }) => lead === 'must' || lead === 'should')) return 'constraint';
  if (!sentence.hasTool()) return undefined;
  // "Actually it's Postgres, not MySQL" corrects; "I mean Paddle" chooses.
  if (sentence.hasWord('not')) return 'lesson';
  return sentence.hasWord('is are was were') ? undefined : 'decision';
}

/** Leaves out conditions, reported speech, requests and proposals. */
function listAssertedClauses({ frames }: Sentence): Frame[] {
  return frames.filter(({ indirect, lead }) => !indirect && lead !== 'request' && lead !== 'proposal');
}

function classifyClause(sentence: Sentence, clause: Frame): Kind | undefined {
  const { action, negated, object, to } = clause;
  const namesThing = sentence.hasTool(object, Math.min(to, object + 3)) || namesProduct(sentence, object);
  if (namesThing && (negated ? adoptsObject(sentence, clause) : action === 'drop'))
    return action === 'drop' && sentence.hasWord('favor favour', object)
      ? 'decision'
      : classifyRefusal(sentence, clause);
  if (statesRule(sentence, clause)) return 'constraint';
  return !negated && statesChoice(sentence, clause, namesThing) ? 'decision' : undefined;
}

/** A name with a capital, as opposed to a file, an identifier or a quotation. */
function namesProduct(sentence: Sentence, index: number): boolean {
  return sentence.isName(index) && sentence.tokens[index]?.shape === 'word';
}

function adoptsObject(sentence: Sentence, { action, lead, verb }: Frame): boolean {
  return action === 'adopt' || (!action && lead === 'wish') || sentence.wordIs(verb, 'add install');
}

/** "Don't use lodash" and "we're dropping Redis" refuse; "I don't use Docker" and "drop the Users table" do not. */
function classifyRefusal(sentence: Sentence, { lead, from, verb, object, to }: Frame): Kind | undefined {
  const isAboutSelf = sentence.word(from) === 'i' && lead !== 'wish' && !sentence.has('finality');
  const isAboutData = sentence.word(verb) === 'drop' && sentence.hasWord('table column database index', object, to);
  return isAboutSelf || isAboutData ? undefined : 'rejection';
}

function statesRule(sentence: Sentence, clause: Frame): boolean {
  const { lead, negated, from, verb, object, to } = clause;
  const isObligation = lead === 'must' || lead === 'should';
  const isOrder = lead === 'command' || isObligation || sentence.phrase({ from, to: verb }).startsWith('we ');
  if (!isOrder || sentence.word(from) === 'i' || sentence.hasBetween(0, clause.clause, 'fault')) return false;
  // "We never tested the export" reports, "it need not always be shown" relaxes, and "make it always visible" asks.
  if (lead === 'intent' && /ed$|^(?:dealt|did|made|ran|built|wrote|went)$/.test(sentence.word(verb))) return false;
  if (sentence.hasWord('always', from, verb) && sentence.hasWord('not', sentence.opening, verb)) return false;
  if (sentence.hasWord('make', 0, from) && !sentence.has('henceforth')) return false;
  if (sentence.hasWord('always never ever', from, verb)) return sentence.hasContent(verb + 1);
  if (lead === 'command') return sentence.has('henceforth') || (negated && sentence.has('projectWide'));
  if (!isObligation || sentence.wordIs(from, 'make be remember ensure do')) return false;
  if (sentence.has('henceforth', 'projectWide')) return true;
  // People use "should" and "need to" for one-off work. "Must" is rare, and usually means a rule.
  const subject = sentence.afterFillers(clause.clause);
  const hasQuantity = sentence.tokens.slice(object, to).some(({ word }) => /^[$£€]?[\d.,]+[a-z%]{0,3}$/.test(word));
  const isGeneral =
    sentence.wordIs(subject, 'all every no') || hasQuantity || (negated && sentence.word(from) === 'must');
  const isPlainMust =
    sentence.word(from) === 'must' &&
    from > subject &&
    clause === sentence.frames[0] &&
    sentence.length <= MAX_MUST_TOKENS;
  return lead === 'must' && (isGeneral || isPlainMust);
}

function statesChoice(sentence: Sentence, clause: Frame, namesThing: boolean): boolean {
  const { lead, action, from, verb, object, to } = clause;
  const opener = sentence.phrase({ from, to: verb });
  if (lead === 'settled' && /decided|agreed|chose/.test(opener)) return sentence.hasContent(object, to);
  if (action === 'switch' || action === 'replace') {
    const isAnnounced = lead === 'intent' || lead === 'command' || lead === 'settled';
    return isAnnounced && sentence.hasTool(object, to) && !sentence.hasWord('branch', object, to);
  }
  const isPick = lead === 'intent' && sentence.wordIs(verb, 'take do be') && sentence.toolAt(object) !== undefined;
  if (action !== 'adopt' && !isPick) return false;
  const hasPurpose = sentence.hasWord('for as', object + 1, to);
  const isMerelyUse = sentence.wordIs(verb, 'use using');
  // "Use X for Y" is often a one-off request, unless X is a known tool.
  if (lead === 'command' && isMerelyUse) return sentence.toolAt(object) !== undefined && hasPurpose;
  if (lead !== 'command' && lead !== 'intent' && lead !== 'settled') return false;
  // "I'm using Chrome" and "we use the API directly" describe how things are.
  if (isMerelyUse && (sentence.word(from) === 'i' || (opener === 'we' && !hasPurpose))) return false;
  // A tool that Forge does not know is still one word: "let's go with mypy for type checking".
  const isOneWord = sentence.wordIs(object + 1, 'for as') && sentence.hasContent(object, object + 1);
  return namesThing || isOneWord || (/^we (?:will|are going)/.test(opener) && hasPurpose);
}

/** "No Drupal.", "Kubernetes is off the table." */
function refusesByName(sentence: Sentence): boolean {
  const dismissal = sentence.find('dismissal');
  if (dismissal) {
    const { from, to } = dismissal;
    const isRunningOut = sentence.word(to - 1) === 'out' && sentence.wordIs(to, 'of now');
    const isAsserted = !isReported(sentence, from) && !sentence.hasBetween(0, from, 'condition', 'negation', 'fault');
    return (sentence.hasTool(0, from) || namesProduct(sentence, from - 1)) && isAsserted && !isRunningOut;
  }
  const { opening } = sentence;
  if (sentence.word(opening) !== 'no' || sentence.has('foreignRefusal', 'foreignRule')) return false;
  const from = opening + (sentence.word(opening + 1) === 'more' ? 2 : 1);
  const to = sentence.nextPause(from);
  const isReport = sentence.hasWord('is are was were found yet', from, to) && !sentence.has('reason');
  const isLasting = sentence.has('projectWide', 'henceforth') || sentence.hasWord('ever');
  return !isReport && (sentence.toolAt(from) !== undefined || namesProduct(sentence, from) || (isLasting && to > from));
}

/** "Definitely Vue and TypeScript", "Postgres for the database", "Zustand it is". */
function choosesWithoutVerb(sentence: Sentence): boolean {
  const emphasis = sentence.at(sentence.opening, ['finality']);
  const subject = emphasis?.to ?? sentence.opening;
  if (!sentence.toolAt(subject) || sentence.has('fault')) return false;
  const verdict = sentence.at(subject + 1, ['verdict']);
  if (verdict) return sentence.isPause(verdict.to) || sentence.wordIs(verdict.to, 'for then because');
  const isFragment = sentence.frames.length === 0 && !sentence.hasWord('is are was not has');
  return isFragment && (emphasis !== undefined || sentence.wordIs(subject + 1, 'for as'));
}

function statesGoal(sentence: Sentence): boolean {
  const match = sentence.at(sentence.opening, ['purpose']) ?? sentence.find('foreignGoal');
  return (
    match !== undefined && !sentence.has('fault') && (match.cue === 'foreignGoal' || sentence.length - match.to >= 2)
  );
}

/** "I'm torn between Auth0 and Clerk." */
function leavesChoiceOpen(sentence: Sentence): boolean {
  const match = sentence.find('open');
  return (
    match !== undefined && !isReported(sentence, match.from) && sentence.hasName() && sentence.hasWord('and or vs')
  );
}

/** "Remind me to add rate limiting", "we can do the billing export later". */
function defersWork(sentence: Sentence, clauses: Frame[]): boolean {
  const reminder = sentence.at(sentence.opening, ['todo']);
  if (reminder) return sentence.hasContent(reminder.to);
  const deferral = sentence.find('deferral');
  if (deferral && sentence.phrase(deferral) === 'can wait') return sentence.hasContent(0, deferral.from);
  const [first] = sentence.frames;
  if (!deferral || !first || first.negated || first.indirect || sentence.word(deferral.from - 1) === 'or') return false;
  const isJoint = sentence.wordIs(first.from, 'we lets') && (clauses.includes(first) || first.lead === 'proposal');
  const isAtEdge = sentence.isPause(deferral.to) || deferral.to === first.from;
  const workEnd = deferral.from >= first.object ? deferral.from : first.to;
  const namesWork = sentence.hasContent(first.object, workEnd);
  return isJoint && isAtEdge && namesWork && !sentence.wordIs(first.verb, 'talk see be continue review');
}

function classifyOtherLanguage(sentence: Sentence): Kind | undefined {
  // With no grammar for these languages, only a short sentence shows what its cue word is about.
  const contentTerms = sentence.terms.filter((term) => !/[\u3041-\u309f]/.test(term));
  if (contentTerms.length > MAX_FOREIGN_TERMS || sentence.has('foreignPassing')) return undefined;
  const refuses =
    sentence.has('foreignRefusal') || (sentence.has('foreignNegation') && sentence.has('foreignUse', 'foreignChoice'));
  const exchanges = sentence.has('foreignChoice') && sentence.has('reversal', 'foreignInstead', 'foreignInsteadAfter');
  if (refuses && !exchanges && sentence.hasName()) return 'rejection';
  if (sentence.has('foreignChoice') && sentence.hasName() && (exchanges || !refuses)) return 'decision';
  return sentence.has('foreignRule') && !sentence.has('fault') ? 'constraint' : undefined;
}
