import { Refusal } from '../lib/errors';
import { parseSentence } from '../lib/language/sentence';
import { toOneLine } from '../lib/text/controls';
import { shorten } from '../lib/text/display';
import { WHOLE_ID } from '../lib/text/hash';
import { extractTerms, keepLettersAndDigits, measureCoverage } from '../lib/text/terms';
import type { Project } from '../workspace/open';
import type { Fact } from './facts';
import { globalFactById } from './global';
import { factById, listFacts } from './tables/facts';

const MAX_CANDIDATES = 10;
// Words in a hint that do not tell one decision from another.
const VAGUE_WORDS = 'decision choice approve last latest previous idea plan option approach yes';

/** A hint that fits no decision, or several. */
export class UnclearHint extends Refusal {
  readonly candidates: Fact[];

  constructor(hint: string, problem: string, candidates: Fact[]) {
    const cure = candidates.length > 0 ? 'Name one of these by its id:' : '`forge list --kind decision` shows them.';
    super(`"${shortenInput(hint)}" ${problem}`, cure);
    this.candidates = candidates.slice(0, MAX_CANDIDATES);
  }
}

export function normaliseId(id: string): string {
  return id
    .trim()
    .replace(/^[[#]|\]$/g, '')
    .toLowerCase();
}

export function requireFact({ db }: Project, id: string): Fact {
  const fact = factById(db, normaliseId(id));
  if (!fact) throw explainUnknownIds([id]);
  return fact;
}

/** Each fact once. The ids may be separated by commas too. Refuses with every id that names no fact. */
export function requireFacts(project: Project, given: string[]): Fact[] {
  const ids = splitIds(given);
  const unknown = ids.filter((id) => !factById(project.db, normaliseId(id)));
  if (unknown.length > 0 || ids.length === 0) throw explainUnknownIds(unknown);
  return [...new Map(ids.map((id) => requireFact(project, id)).map((fact) => [fact.id, fact])).values()];
}

export function splitIds(given: string[]): string[] {
  return given.flatMap((id) => id.match(/[^\s,]+/g) ?? []);
}

function explainUnknownIds(ids: string[]): Refusal {
  const global = ids.length === 1 ? globalFactById(normaliseId(ids[0] ?? '')) : undefined;
  if (global)
    return new Refusal(
      `${global.id} is one of the facts for all projects, and not this project's`,
      '`forge why`, `forge edit` and `forge forget` take it.',
    );
  const named = ids.slice(0, MAX_CANDIDATES).map(shortenInput).join('" or "');
  return new Refusal(`no fact has the id "${named}"`, '`forge list --all` shows the ids.');
}

/** The decision with this id, or the only one that holds every word of the hint. */
export function requireDecision(project: Project, idOrHint: string, isEligible: (fact: Fact) => boolean): Fact {
  const byId = factById(project.db, normaliseId(idOrHint));
  if (byId || (WHOLE_ID.test(idOrHint) && /\d/.test(idOrHint))) {
    const fact = byId ?? requireFact(project, idOrHint);
    if (fact.kind !== 'decision')
      throw new Refusal(`${fact.id} is a ${fact.kind}`, 'Only a decision can be approved or locked.');
    return requireActive(fact);
  }
  const vague = extractTerms(VAGUE_WORDS);
  const hint = extractTerms(idOrHint).filter((term) => term.length > 1 && !vague.includes(term));
  const decisions = listFacts(project.db, { kind: 'decision' }).reverse();
  const words = parseSentence(idOrHint);
  const excludes = words.has('negation', 'contrast') || words.hasWord('but except');
  const measureFit = (fact: Fact) => {
    // "Anything but Stripe" does not name Stripe, unless those are the decision's own words.
    if (excludes && !keepLettersAndDigits(fact.text).includes(keepLettersAndDigits(idOrHint))) return 0;
    // "X instead of Y" is not approved by naming Y.
    const passedOver = extractTerms(fact.alternatives?.join(' ') ?? '');
    return measureCoverage(hint, passedOver) === 1 ? 0.5 : measureCoverage(hint, extractTerms(fact.text));
  };
  const fitting = decisions.filter((fact) => measureFit(fact) === 1);
  const [only] = fitting;
  if (only && fitting.length === 1) return only;
  if (only) throw new UnclearHint(idOrHint, `fits ${fitting.length} decisions`, fitting);
  const candidates = decisions.filter(isEligible).sort((a, b) => measureFit(b) - measureFit(a));
  throw new UnclearHint(idOrHint, 'does not clearly name a decision', candidates);
}

export function requireActive(fact: Fact): Fact {
  if (fact.status === 'active') return fact;
  throw new Refusal(`${fact.id} is ${fact.status}`, `\`forge why ${fact.id}\` shows its history.`);
}

function shortenInput(input: string): string {
  return shorten(toOneLine(input), 60);
}
