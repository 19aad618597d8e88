import type { Thing } from '../../lib/language/claim';
import type { Amendment, Draft } from '../events';
import { widensScope } from '../extract/limits';
import { type Fact, holdsOnBranch, isApproved, type Scope, type Severity, type Source, type Statement } from '../facts';
import { isSaidAfter } from '../history/order';
import { omitsPartOf } from './omissions';
import { isNamedChoice, type Position, parsePosition, shareAThing } from './position';
import { findRelation, isRelationTrusted, type Relation } from './relation';
import { compareScopes, coversScope, pickScope } from './scope';

export interface Proposal extends Statement {
  /** The user spoke of a change of mind. */
  reverses?: boolean;
  /** The user spoke of it as final. */
  final?: boolean;
  /** It has no outright form, so it is kept only if it changes a stored fact. */
  needsStoredFact?: boolean;
}

export interface Surroundings {
  /** Active facts that may bear on it, newest first. */
  related: Fact[];
  /** Active facts from the user's previous turn, which "instead" and "that" refer to. */
  justSaid: Fact[];
  /** The branch that it was said on. Facts of other branches are out of its reach. */
  branch: string | null;
  source: Source;
  newId(): string;
}

export interface Outcome {
  drafts: Draft[];
  /** Leaning decisions that the user spoke of as final. Only the user can approve them. */
  toApprove: Fact[];
}

interface AffectedFact {
  fact: Fact;
  position: Position;
  relation: Relation;
}

/** Plans the events for a new statement. They never approve or lock anything, or alter a locked decision. */
export function reconcile(given: Proposal, surroundings: Surroundings): Outcome {
  const { source, newId } = surroundings;
  const position = parsePosition(given);
  const affected = findAffectedFacts(position, given, surroundings);
  const proposal = { ...given, ...inheritScope(given, affected) };
  const { reverses: _, final, needsStoredFact, ...stated } = proposal;
  // A new number that fits several limits equally says nothing of which one it changes.
  const renumbered = affected.filter(
    ({ fact, relation, position: older }) =>
      relation === 'updates' && older.numbers.length > 0 && coversScope(stated, fact),
  );
  if (renumbered.length > 1) for (const entry of renumbered) entry.relation = 'rivals';
  const repeats = affected.filter(
    ({ fact, relation }) => relation === 'repeats' && compareScopes(stated, fact) === 'same',
  );
  const repeated = repeats.find(({ fact }) => fact.text === stated.text) ?? repeats[0];
  const id = repeated?.fact.id ?? newId();
  const drafts: Draft[] = [];
  const replaced: AffectedFact[] = [];

  for (const entry of affected) {
    const { fact, relation } = entry;
    if (relation === 'repeats') continue;
    // Words that are read late, from a transcript or the waiting folder, may be older than a stored fact.
    const isOvertaken = isSaidAfter(fact.source.at, source.at) && (relation === 'opposes' || relation === 'updates');
    if (isOvertaken && !repeated && coversScope(fact, stated))
      drafts.push({ type: 'superseded', subject: id, by: fact.id });
    const effect = decideEffect(entry, proposal, source);
    if (effect === 'settled' || effect === 'superseded') {
      replaced.push(entry);
      drafts.push({ type: effect, subject: fact.id, by: id });
      // A note restates the part that stands.
      if (effect === 'superseded' && stated.origin !== 'note') drafts.push(...planRemainder(entry, position, newId));
    } else if (effect && !repeated) {
      drafts.push({ type: 'raised', subject: newId(), facts: [fact.id, id], severity: effect });
    }
  }

  const changesSomething = replaced.length > 0 || affected.some(({ relation }) => relation !== 'rivals');
  if (needsStoredFact && !changesSomething) return { drafts: [], toApprove: [] };

  if (replaced.some(({ fact }) => fact.personal)) stated.personal = true;
  const statement = stated.origin === 'note' ? stated : completeFromReplaced(stated, position, replaced);
  if (!repeated) {
    const added: Fact = { ...statement, id, status: 'active', source, mentions: 1, updatedAt: source.at };
    const toApprove = final && added.commitment === 'leaning' ? [added] : [];
    return { drafts: [{ type: 'added', subject: id, statement, source }, ...drafts], toApprove };
  }
  const { fact } = repeated;
  if (fact.commitment !== 'locked') {
    const amendment = planAmendment(repeated, stated, position);
    drafts.unshift({ type: 'repeated', subject: id, quote: stated.quote, source, amendment });
  }
  return { drafts, toApprove: final && fact.commitment === 'leaning' ? [fact] : [] };
}

function findAffectedFacts(
  position: Position,
  proposal: Proposal,
  { related, justSaid, branch }: Surroundings,
): AffectedFact[] {
  const { reverses = false } = proposal;
  const isInReach = (fact: Fact) =>
    holdsOnBranch(fact, proposal.appliesTo?.branch ?? branch) && compareScopes(proposal, fact) !== 'apart';
  const affected = related
    .filter((fact) => fact.source.speaker === 'user' && isInReach(fact))
    .flatMap((fact) => {
      const older = parsePosition(fact);
      const relation = findRelation(position, older, reverses);

      return relation && isRelationTrusted(position, older) ? [{ fact, position: older, relation }] : [];
    });
  const [previous] = justSaid;
  if (affected.length > 0 || !previous || justSaid.length > 1 || !isInReach(previous)) return affected;

  // "Actually, use Y instead" with nothing else to go on is about what was just said.
  const older = parsePosition(previous);
  const isBare =
    position.purpose.length === 0 && position.opposes.length === 0 && position.favours.some(({ whole }) => whole);
  const differentJobs = [position, older].every(({ favours }) => favours.some(({ technology }) => technology));
  const isChoice = previous.kind === 'decision' && older.favours.some(({ whole }) => whole);
  const isSwap = reverses && isBare && isChoice && !differentJobs && !position.sentence.has('addition');
  return isSwap ? [{ fact: previous, position: older, relation: 'updates' }] : [];
}

/** "Actually, switch to Valibot" names no place. If it changes the facts of one folder or branch, it holds there too. */
function inheritScope(proposal: Proposal, affected: AffectedFact[]): Scope {
  if (proposal.appliesTo || proposal.origin === 'entered' || widensScope(proposal.quote)) return {};
  const onBranch = affected.filter(({ fact }) => fact.appliesTo?.branch);
  // The agent notes a branch's rule again when the user reminds it of it.
  const isNotedAgain = proposal.origin === 'note' && onBranch.some(({ relation }) => relation === 'repeats');
  if (!proposal.reverses && !proposal.needsStoredFact && !isNotedAgain) return {};
  const [first, ...others] = (onBranch.length > 0 ? onBranch : affected).map(({ fact }) => fact);
  const isOnePlace = first && others.every((fact) => compareScopes(fact, first) === 'same');
  return isOnePlace ? pickScope({ appliesTo: first.appliesTo }) : {};
}

function decideEffect(
  { fact, relation }: AffectedFact,
  proposal: Proposal,
  source: Source,
): 'settled' | 'superseded' | Severity | undefined {
  // Two facts from one turn are meant to hold together, and older words never undo newer ones.
  const isSameTurn = fact.source.at === source.at && fact.source.sessionId === source.sessionId;
  if (isSaidAfter(fact.source.at, source.at) || (isSameTurn && !proposal.reverses && relation !== 'settles'))
    return undefined;
  const isException = !coversScope(proposal, fact);
  if (relation === 'settles') return isException ? undefined : 'settled';
  if (fact.commitment === 'locked') return 'blocking';
  if (isException) return isDisputedException(proposal, fact) ? 'significant' : undefined;
  // The user may have meant the folder's fact, or the team's, to stand beside this one.
  const mayStandBeside =
    (fact.appliesTo?.path !== proposal.appliesTo?.path &&
      compareScopes(proposal, fact) === 'wider' &&
      !proposal.reverses &&
      !widensScope(proposal.quote)) ||
    (proposal.personal && !fact.personal);
  if (mayStandBeside) return 'significant';
  // What the team has agreed on is changed in its file, where they can see it.
  if (fact.source.author || relation === 'rivals') return 'significant';
  const isOutrightReversal =
    proposal.origin !== 'note' && (proposal.reverses || (relation === 'opposes' && proposal.kind === 'rejection'));
  if (isApproved(fact)) return isOutrightReversal ? 'superseded' : 'significant';
  // A plain decision does not repeal a hard rule. Another rule, or a change of mind, does.
  const breaksRule = fact.strength === 'hard' && proposal.kind === 'decision' && !proposal.reverses;
  return breaksRule ? 'significant' : 'superseded';
}

/** A branch's exception ends with the branch. A folder's lasts, so it is raised against what was approved or shared. */
export function isDisputedException(exception: Scope, wider: Fact): boolean {
  if (wider.appliesTo?.everywhere) return false;
  return (
    wider.commitment === 'locked' || (!exception.appliesTo?.branch && (isApproved(wider) || !!wider.source.author))
  );
}

/** Dropping Vue from "Vue and TypeScript on the frontend" leaves TypeScript chosen. */
function planRemainder({ fact, position }: AffectedFact, newer: Position, newId: () => string): Draft[] {
  const listed = (position.negative ? position.opposes : position.favours).filter(isNamedChoice);
  const isHit = (thing: Thing) =>
    shareAThing([thing], [...newer.opposes, ...newer.favours]) ||
    newer.favours.some(({ technology }) => technology && technology.family === thing.technology?.family);
  const [gone, ...alsoGone] = listed.filter(isHit);
  if (!gone || alsoGone.length > 0 || listed.length < 2) return [];
  const clauses = fact.text.split(/(,? (?:and|or|\+) |, )/);
  const index = clauses.findIndex((clause) => clause.includes(gone.label));
  if (index < 0 || clauses.length < 3) return [];
  const lead = index === 0 ? (clauses[0]?.slice(0, clauses[0].indexOf(gone.label)) ?? '') : '';
  const hasOwnPurpose = / (?:for|as|on|in) /.test(clauses[0] ?? '');
  const tail = index === clauses.length - 1 && !hasOwnPurpose ? (clauses[index]?.split(gone.label)[1] ?? '') : '';
  const text = lead + clauses.toSpliced(Math.max(0, index - 1), 2).join('') + tail;
  return [{ type: 'added', subject: newId(), source: fact.source, statement: deriveStatement(fact, text, fact.quote) }];
}

/** Completes a bare "let's go with Clerk" with the purpose of the question or choice that it replaces. */
function completeFromReplaced(statement: Statement, position: Position, replaced: AffectedFact[]): Statement {
  const [first] = replaced;
  if (!first) return statement;
  const { fact } = first;
  if (statement.kind === 'lesson' && fact.kind !== 'lesson') {
    // A correction of a stored fact is a fact of the same kind.
    const { kind, category, strength, scope } = fact;
    const [wrong, right] = [position.opposes[0], position.favours[0]];
    const named = first.position.favours.find((thing) => wrong && shareAThing([thing], [wrong]));
    const text = named && right ? fact.text.replace(named.label, () => right.label) : statement.text;
    return { ...statement, kind, text, category, strength, scope, commitment: fact.commitment && 'leaning' };
  }
  const purpose = / (?:for|as) [^,.;:()?]{2,50}(?=[,.;:(?]|$)/.exec(
    fact.text.split(/ (?:because|since|instead|rather) /)[0] ?? '',
  )?.[0];
  const isBare = statement.kind === 'decision' && position.purpose.length === 0 && position.favours.length > 0;
  if (!isBare || !purpose || / (?:or|and|this|that|it|now)\b/.test(purpose)) return statement;
  const { label } = position.favours.at(-1) as Thing;
  return { ...statement, text: statement.text.replace(label, () => label + purpose.trimEnd()) };
}

/** A repeat may make a fact firmer, or add the reason or purpose that it lacked. */
function planAmendment(
  { fact, position: older }: AffectedFact,
  statement: Statement,
  newer: Position,
): Amendment | undefined {
  const amendment: Amendment = {};
  if (fact.guess) Object.assign(amendment, { confidence: 1, origin: statement.origin });
  if (statement.personal && !fact.personal && !fact.sharedIn) amendment.personal = true;
  if (fact.commitment === 'exploring' && statement.commitment === 'leaning') amendment.commitment = 'leaning';
  // "Let's go with Svelte" after "I'm leaning towards Svelte".
  const isFirmer = older.sentence.has('preference', 'hedge') && !newer.sentence.has('preference', 'hedge');
  const saysMore =
    isFirmer ||
    (statement.reason && !fact.reason) ||
    (!newer.negative && newer.purpose.length > 0 && older.purpose.length === 0);
  if (saysMore && !fact.edited && !isApproved(fact)) {
    const keepsAll = older.terms.every((term) => newer.terms.includes(term)) && !fact.reason;
    if (keepsAll || (statement.origin === 'note' && !omitsPartOf(fact, statement))) amendment.text = statement.text;
    else if (statement.reason && !fact.reason)
      amendment.text = `${fact.text.replace(/[.!]$/, '')} (${statement.reason})`;
    amendment.reason = statement.reason ?? fact.reason;
  }
  return Object.keys(amendment).length > 0 ? amendment : undefined;
}

/** A new statement of the same kind as `fact`. An approval is not passed on to it. */
export function deriveStatement(fact: Fact, text: string, quote: string): Statement {
  const { kind, category, strength, scope } = fact;
  const commitment = fact.commitment && 'leaning';
  return {
    kind,
    text,
    quote,
    confidence: 1,
    origin: 'outright',
    category,
    strength,
    scope,
    commitment,
    ...pickScope(fact),
  };
}
