import type { Claim, Thing } from '../../lib/language/claim';
import { technologyNamed } from '../../lib/text/technologies';
import { extractTerms, findCommonTerms, keepLettersAndDigits, measureCoverage } from '../../lib/text/terms';
import type { Kind } from '../facts';
import {
  coversAnyOf,
  listEssentialTerms,
  listPurposeTerms,
  listToolJobs,
  type Position,
  parseWordList,
  shareAThing,
} from './position';

/**
 * How a new statement relates to an older one.
 * `opposes`: one wants what the other refuses. `updates`: another number or choice for the same purpose.
 * `rivals`: the two cannot easily both hold, but nothing says that the older is withdrawn.
 */
export type Relation = 'repeats' | 'settles' | 'opposes' | 'updates' | 'rivals';

/** Whether two facts in this relation cannot both hold. */
export function isConflict(relation: Relation | undefined): boolean {
  return relation === 'opposes' || relation === 'updates' || relation === 'rivals';
}

const MIN_PLAIN_COVERAGE = 0.6;
const LIMIT_WORDS = 'max min limit cap under below within up exceed allow keep stay larger bigger longer less';
// Facts of these kinds are compared only with facts of the same kind.
const SEPARATE_KINDS: Kind[] = ['task', 'exploration', 'goal'];

/** `reverses` is true if the user spoke of a change of mind. */
export function findRelation(newer: Position, older: Position, reverses: boolean): Relation | undefined {
  if (older.kind === 'exploration' && newer.kind !== 'exploration')
    return settlesQuestion(newer, older) ? 'settles' : undefined;
  if (keepLettersAndDigits(newer.sentence.text) === keepLettersAndDigits(older.sentence.text)) return 'repeats';
  if (SEPARATE_KINDS.includes(newer.kind) || SEPARATE_KINDS.includes(older.kind)) {
    if (newer.kind !== older.kind) return undefined;
    if (saysTheSame(newer, older)) return 'repeats';
    const areAims = newer.kind === 'goal' && newer.sentence.has('purpose') && older.sentence.has('purpose');
    return areAims && reverses ? 'updates' : undefined;
  }
  // "Support Node 22" does not withdraw "support Node 20".
  if (changesNumber(newer, older, reverses)) return reverses || !newer.terms.includes('support') ? 'updates' : 'rivals';
  const renamed = findNameChange(newer, older, reverses);
  if (renamed) return renamed;
  if (opposes(newer, older)) return wantsOnlyPartOfRefused(newer, older) && !reverses ? 'rivals' : 'opposes';
  return repeatsOlder(newer, older) ? 'repeats' : findRivalry(newer, older, reverses);
}

/**
 * Notes are longer and freer than outright forms, so a word that two of them share proves little. A relation with a note
 * counts only if the newer statement covers most of the older, or if the older is a short one about a single tool.
 */
export function isRelationTrusted(newer: Position, older: Position): boolean {
  if (!newer.isNote && !older.isNote) return true;
  const tools = [...older.favours, ...older.opposes].filter(({ technology }) => technology);
  const namedTools = older.terms.filter((term) => technologyNamed(term));
  const isOnlyAboutTools = tools.length > 0 && tools.every(({ whole }) => whole) && namedTools.length === tools.length;
  const withoutReason = extractTerms(older.sentence.text.split(/ because | since |[:;] /)[0] ?? '');
  if (older.kind === 'exploration' && tools.length > 0) return true;
  if (older.focused && isOnlyAboutTools && older.favours.length <= 1) return true;
  return measureCoverage(withoutReason, newer.sentence.terms) >= MIN_PLAIN_COVERAGE;
}

function measureLikeness(left: string[], right: string[]): number {
  return Math.min(measureCoverage(left, right), measureCoverage(right, left));
}

function mostlyOverlap(left: string[], right: string[]): boolean {
  return Math.max(measureCoverage(left, right), measureCoverage(right, left)) > 0.5;
}

function haveSameNumbers(left: Claim, right: Claim): boolean {
  const joinValues = ({ numbers }: Claim) => numbers.map(({ value, unit }) => value + unit).join();
  return joinValues(left) === joinValues(right);
}

/** Whether both have nearly the same terms in the same order, with none swapped for another. */
function saysTheSame(newer: Position, older: Position): boolean {
  const [inOlder, inNewer] = [measureCoverage(newer.terms, older.terms), measureCoverage(older.terms, newer.terms)];
  const isContained = inOlder === 1 ? inNewer >= 0.8 : inNewer === 1 && inOlder >= 0.85;
  return haveSameWordOrder(newer, older) && isContained && haveSameNumbers(newer, older);
}

/** Whether the shared terms come in the same order. A passive reverses the order and keeps the meaning. */
function haveSameWordOrder(newer: Position, older: Position): boolean {
  const isPassive = ({ sentence }: Position) =>
    sentence.tokens.some(({ word }, index) => word.endsWith('ed') && sentence.wordIs(index - 1, 'be is are'));
  return (
    isPassive(newer) !== isPassive(older) ||
    findCommonTerms(newer.terms, older.terms).join() === findCommonTerms(older.terms, newer.terms).join()
  );
}

/** Whether both name a purpose, the two share no term, and at least one says more than what the tool is for. */
function haveDifferentPurposes(newer: Claim, older: Claim): boolean {
  if (newer.purpose.length === 0 || older.purpose.length === 0) return false;
  const saysMoreThanJob = listPurposeTerms(newer).length + listPurposeTerms(older).length > 0;
  return saysMoreThanJob && findCommonTerms(newer.purpose, older.purpose).length === 0;
}

function repeatsOlder(newer: Position, older: Position): boolean {
  if (newer.negative !== older.negative || !haveSameNumbers(newer, older)) return false;
  if (saysTheSame(newer, older)) return true;
  // "Never deploy without a backup" does not cover "never deploy from a laptop".
  const hasProviso = ({ sentence }: Position) => sentence.hasWord('without unless until except');
  if (newer.negative && hasProviso(older) && measureCoverage(older.terms, newer.terms) < 0.75) return false;
  const [mine, theirs] = newer.negative ? [newer.opposes, older.opposes] : [newer.favours, older.favours];
  // A ban on all of a tool is more than a ban on one of its features.
  const isCovered =
    mine.length > 0 &&
    mine.every((thing) => coversAnyOf([thing], theirs, older)) &&
    (!newer.negative || coversAnyOf(theirs, mine, newer));
  if (!isCovered || haveDifferentPurposes(newer, older)) return false;
  if (!newer.focused && measureCoverage(newer.terms, older.terms) < 0.6) return false;
  if (!mine.every(({ whole }) => whole) && !haveSameWordOrder(newer, older)) return false;
  const [a, b] = [listPurposeTerms(newer), listPurposeTerms(older)];
  // "No Redis" says more than "no Redis for sessions"; "use Redis" says less than "use Redis for sessions".
  if (a.length === 0 || b.length === 0)
    return a.length === b.length || (newer.negative ? b.length === 0 : mine.every(({ whole }) => whole));
  return measureCoverage(a, b) === 1 || (measureCoverage(b, a) === 1 && mine.every(({ names }) => names.length > 0));
}

function changesNumber(newer: Position, older: Position, reverses: boolean): boolean {
  if (newer.numbers.length === 0 || older.numbers.length === 0 || haveSameNumbers(newer, older)) return false;
  if (newer.terms.includes('min') !== older.terms.includes('min')) return false;
  const [a = [], b = []] = [newer, older].map(({ terms }) =>
    terms.filter((term) => !parseWordList(LIMIT_WORDS).includes(term)),
  );
  // Each having a word of its own ("free plan", "pro plan") means two limits.
  const [inOlder, inNewer] = [measureCoverage(a, b), measureCoverage(b, a)];
  return reverses ? Math.max(inOlder, inNewer) === 1 : inOlder === 1 && inNewer >= 0.6;
}

/** The same words about another name: "we'll call the plan Plus", "actually, call the plan Studio". */
function findNameChange(newer: Position, older: Position, reverses: boolean): Relation | undefined {
  const [mine = [], theirs = []] = [newer, older].map(({ favours }) =>
    favours.filter(({ whole, names }) => !whole && names.length > 0),
  );
  const names = [...mine, ...theirs, ...newer.opposes].flatMap((thing) => thing.names);
  const [a = [], b = []] = [newer, older].map(({ terms }) => terms.filter((term) => !names.includes(term)));
  const [first, second] = [mine[0], theirs[0]];
  if (!first || !second || findCommonTerms(first.names, second.names).length > 0) return undefined;
  if (a.length < 2 || measureLikeness(a, b) < 1) return undefined;
  if (first.technology?.family !== second.technology?.family) return undefined;
  return reverses ? 'updates' : first.technology && 'rivals';
}

function opposes(newer: Position, older: Position): boolean {
  const [a, b] = [listPurposeTerms(newer), listPurposeTerms(older)];
  const samePurpose = mostlyOverlap(a, b);
  const isWhole = (things: Thing[]) => things.every(({ whole }) => whole);
  // Refusing a thing for one purpose leaves its other uses alone.
  const isOutright =
    a.length === 0 && !haveDifferentPurposes(newer, older) && (b.length === 0 || isWhole(newer.opposes));
  const refuses =
    coversAnyOf(newer.opposes, older.favours, older) &&
    (samePurpose || isOutright || (b.length === 0 && !newer.negative));
  const takesUp =
    coversAnyOf(older.opposes, newer.favours, newer) &&
    (samePurpose || b.length === 0 || (a.length === 0 && isWhole(newer.favours)));
  return refuses || takesUp;
}

/** "Use the Redis docs" after "no Redis" asks for something narrower than what was refused. */
function wantsOnlyPartOfRefused(newer: Position, older: Position): boolean {
  return !coversAnyOf(newer.opposes, older.favours, older) && !coversAnyOf(newer.favours, older.opposes, older);
}

function findRivalry(newer: Position, older: Position, reverses: boolean): Relation | undefined {
  if (newer.sentence.has('addition') || newer.kind === 'lesson' || older.kind === 'lesson') return undefined;
  const [mine = [], theirs = []] = [newer, older].map(({ favours }) => favours.filter(({ whole }) => whole));
  const fresh = mine.filter((thing) => !shareAThing([thing], theirs));
  const dropped = theirs.filter((thing) => !shareAThing([thing], mine));
  if (fresh.length === 0 || dropped.length === 0) return undefined;

  const [a, b] = [listPurposeTerms(newer), listPurposeTerms(older)];
  // Each having a word of its own ("the api package", "the web package") means two places, however much else they share.
  if (a.length > 1 && b.length > 1 && Math.max(measureCoverage(a, b), measureCoverage(b, a)) < 1) return undefined;
  const samePurpose = newer.focused && older.focused && measureLikeness(newer.purpose, older.purpose) > 0.5;
  const families = dropped.flatMap(({ technology }) => technology?.family ?? []);
  if (fresh.some(({ technology }) => technology && families.includes(technology.family))) {
    if (samePurpose) return 'updates';
    if (a.length > 0 && !mostlyOverlap(a, b)) return undefined;
    return reverses ? 'updates' : 'rivals';
  }
  // Two tools with different jobs can serve one purpose together.
  if ([...fresh, ...dropped].every(({ technology }) => technology)) return undefined;
  const sameJob =
    measureCoverage(newer.purpose, listToolJobs(dropped)) === 1 ||
    measureCoverage(older.purpose, listToolJobs(fresh)) === 1;
  if (!samePurpose && !sameJob) return undefined;
  if (reverses) return 'updates';
  return [...fresh, ...dropped].every(({ names }) => names.length > 0) ? 'rivals' : undefined;
}

function settlesQuestion(newer: Position, question: Position): boolean {
  if (newer.kind === 'task' || newer.kind === 'lesson' || newer.kind === 'goal') return false;
  const asked = question.sentence.terms;
  const options = [...question.favours, ...question.opposes];
  const [a, b] = [listPurposeTerms(newer), listPurposeTerms(question)];
  const elsewhere = a.length > 0 && b.length > 0 && findCommonTerms(a, asked).length === 0;
  if (newer.negative) return options.length === 1 && coversAnyOf(newer.opposes, options, question) && !elsewhere;

  const families = options.flatMap(({ technology }) => technology?.family ?? []);
  const isOption = ({ names, terms }: Thing) =>
    (names.length > 0 || question.focused) && measureCoverage(names.length > 0 ? names : terms, asked) === 1;
  const isRivalOfOptions = (thing: Thing) =>
    families.includes(thing.technology?.family ?? '') && listEssentialTerms(thing).length === 1;
  if (newer.favours.some((thing) => thing.whole && (isOption(thing) || isRivalOfOptions(thing)))) return !elsewhere;
  if (!newer.focused) return false;
  if (findCommonTerms(newer.terms, asked).length >= 3 && measureCoverage(newer.terms, asked) > 0.6) return true;
  return question.focused && newer.kind === 'decision' && measureLikeness(newer.purpose, question.purpose) > 0.5;
}
