import { parsePosition } from '../../facts/compare/position';
import { isDisputedException } from '../../facts/compare/reconcile';
import { findRelation, isConflict } from '../../facts/compare/relation';
import { compareScopes, coversScope } from '../../facts/compare/scope';
import type { Draft } from '../../facts/events';
import { buildStatement } from '../../facts/extract/statement';
import {
  type Fact,
  holdsOnBranch,
  isApproved,
  type Kind,
  type Scope,
  type Severity,
  type Statement,
} from '../../facts/facts';
import { createIdMaker } from '../../facts/ids';
import { bearsOn, checkNote } from '../../facts/notes/check';
import type { Evidence } from '../../facts/notes/evidence';
import { losesWordsOf } from '../../facts/notes/same-words';
import { findSentenceAbout, passOnScope, settleScope } from '../../facts/notes/scope';
import { isStanding } from '../../facts/tables/authorship';
import { appendEvents, type Citation, historyOf, listCitations } from '../../facts/tables/events';
import { factById } from '../../facts/tables/facts';
import { allTensions } from '../../facts/tables/tensions';
import { gatherEvidence } from '../../facts/turns/exchanges';
import { redact } from '../../lib/secrets/redact';
import { toOneLine } from '../../lib/text/controls';
import { takeStart } from '../../lib/text/display';
import type { Database } from '../../store/database';
import { branchOfTurn } from '../../store/session-branches';
import { hostSessionId, type Turn } from '../../store/turn';
import { turnByKey } from '../../store/turns';
import type { Excerpt } from './excerpt';
import type { Edits } from './questions';

const MAX_EDITS_PER_LIST = 12;
const MIN_QUOTE_CHARACTERS = 8;

export interface Exchange {
  turn: Turn;
  excerpt: Excerpt;
}

/** The quality model's answer, with the exchanges and the facts that it was shown. */
export interface GroupAnswer {
  edits: Edits | undefined;
  chosen: Exchange[];
  shownIds: string[];
}

/** Stores the edits that their turns support, and drops the rest. Call inside a write. */
export function applyEdits(db: Database, { edits, chosen, shownIds }: GroupAnswer, model: string): Draft[] {
  // Read again, since the user may have changed them while the request was running.
  const current = shownIds.flatMap((id) => factById(db, id) ?? []).filter(({ status }) => status === 'active');
  const facts = new Map(current.map((fact) => [fact.id, fact]));
  return chosen.flatMap(({ turn, excerpt }, index) => {
    const [evidence] = isStanding(db, turn.key) ? gatherEvidence(db, [turn]) : [];
    if (!edits || !evidence) return [];
    const branch = branchOfTurn(db, turn.key);
    const drafts = new EditChecker(db, { turn, excerpt, evidence, branch, facts, model }).check(edits, index + 1);
    // Stored under the turn's key, so that undoing, withdrawing or purging the turn covers these events too.
    appendEvents(db, turn.key, turn.at, drafts);
    return drafts;
  });
}

/** Whether the user approved, edited or entered the fact, so that the model may not change it. */
export function isFixed(db: Database, fact: Fact): boolean {
  const history = historyOf(db, fact.id);
  const isEnteredByHand = history.some(({ change, turn }) => !turnByKey(db, turn ?? change));
  return isApproved(fact) || isEnteredByHand;
}

interface EditContext extends Exchange {
  /** The user's words, which the model's wording must rest on. */
  evidence: Evidence;
  /** The branch that the turn was said on. */
  branch: string | null;
  /** The active facts that the model was shown or has added since. */
  facts: Map<string, Fact>;
  model: string;
}

class EditChecker {
  private readonly drafts: Draft[] = [];
  /** A new fact has no id yet, so the model refers to it by its text. */
  private readonly idsByText = new Map<string, string>();
  /** The sentences of this turn that facts rest on. */
  private readonly citations: Citation[];
  private readonly newId: () => string;

  constructor(
    private readonly db: Database,
    private readonly context: EditContext,
  ) {
    this.citations = listCitations(db, [context.turn.key]);
    this.newId = createIdMaker(db, `${context.turn.key} model`);
  }

  /** Returns the events for those edits about this turn that pass the checks. */
  check(edits: Edits, turnNumber: number): Draft[] {
    const selectOwn = <Edit extends { turn: number }>(all: Edit[]) =>
      all.filter(({ turn }) => turn === turnNumber).slice(0, MAX_EDITS_PER_LIST);
    for (const { id, kind, text } of selectOwn(edits.reword)) this.reword(id, kind, text);
    for (const { id } of selectOwn(edits.withdraw)) this.withdraw(id);
    for (const edit of selectOwn(edits.add)) this.add(edit);
    for (const { keep, drop } of selectOwn(edits.merge)) this.merge(keep, drop);
    for (const { first, second, severity } of selectOwn(edits.tensions)) this.raiseTension(first, second, severity);
    return this.drafts;
  }

  private reword(id: string, kind: Kind, wording: string): void {
    const fact = this.findChangeable(id);
    const statement = fact && this.checkWording(kind, wording, fact.quote, fact);
    if (!statement || !this.isFromThisTurn(fact) || this.invertsOwnFact(statement, fact)) return;
    if (losesWordsOf(fact, statement, this.context.evidence)) return;
    const { quote: _, ...fresh } = statement;
    // A task keeps its state, and a decision its commitment.
    const { text, reason, alternatives, options, confidence, origin } = fresh;
    const amendment = kind === fact.kind ? { text, reason, alternatives, options, confidence, origin } : fresh;
    this.drafts.push({ type: 'reworded', subject: id, amendment, model: this.context.model });
  }

  /** Words that lift a fact for one branch or folder do not withdraw it. */
  private withdraw(id: string): void {
    const { facts, evidence } = this.context;
    const fact = facts.get(id);
    if (!fact) return;
    const scope = this.readScope('', findSentenceAbout(evidence, fact));
    if (this.isFromThisTurn(fact) || (scope && coversScope(scope, fact))) this.supersede(id);
  }

  private merge(keep: string, drop: string): void {
    const [kept, dropped] = [keep, drop].map((id) => this.context.facts.get(id));
    if (kept && dropped && kept !== dropped && coversScope(kept, dropped)) this.supersede(drop, keep);
  }

  /** The model names no scope, so it is read from the user's words. */
  private readScope(text: string, quote: string, replaced?: Fact): Scope | undefined {
    const { evidence, branch } = this.context;
    const sentence = evidence.typed.find((typed) => typed.text.includes(quote) || quote.includes(typed.text));
    const grounds = { evidence, quote: sentence?.text ?? quote, candidates: [evidence], branch };
    const stated = settleScope({ text }, grounds);
    return stated && { ...(replaced && passOnScope(replaced, grounds)), ...stated };
  }

  private supersede(id: string, by?: string): void {
    if (!this.findChangeable(id)) return;
    this.drafts.push({ type: 'superseded', subject: id, by, model: this.context.model });
    this.context.facts.delete(id);
  }

  private add({ kind, text, quote, replaces }: Edits['add'][number]): void {
    const { turn, excerpt, facts, model } = this.context;
    const isTyped = [turn.text, excerpt.user].every((shown) => toOneLine(shown).includes(toOneLine(quote)));
    const isWholeAnswer = excerpt.user
      .split(/[\n.,!]/)
      .some((part) => part.trim() && part.trim() === quote.replace(/[.,!]$/, ''));
    if (!isTyped || (quote.trim().length < MIN_QUOTE_CHARACTERS && !isWholeAnswer)) return;
    // What the user has since forgotten, edited or replaced must not come back from the same words.
    const overlapping = this.citations.filter((cited) => cited.quote.includes(quote) || quote.includes(cited.quote));
    const replaced = facts.get(replaces[0] ?? '');
    const [worded, scope] = [this.checkWording(kind, text, quote, replaced), this.readScope(text, quote, replaced)];
    if (!worded || !scope || overlapping.some(({ holds }) => !holds)) return;
    const statement = { ...worded, ...scope };
    const isInReach = (fact: Fact) =>
      holdsOnBranch(fact, this.context.branch) &&
      compareScopes(statement, fact) !== 'apart' &&
      (coversScope(statement, fact) || isDisputedException(statement, fact));

    const position = parsePosition(statement);
    const relate = (fact: Fact) => findRelation(position, parsePosition(fact), false);
    const conflicting = [...facts.values()].filter((fact) => isInReach(fact) && isConflict(relate(fact)));
    // The model may not contradict a later fact, or one that the user stated outright in this turn.
    if (conflicting.some((fact) => fact.source.at > turn.at || this.invertsOwnFact(statement, fact))) return;
    const isSame = (fact: Fact) =>
      !replaces.includes(fact.id) &&
      ((relate(fact) === 'repeats' && compareScopes(statement, fact) === 'same') ||
        (fact.kind === kind && fact.quote === quote && overlapping.some(({ id }) => id === fact.id)));
    const known = [...facts.values()].find(isSame);
    const id = known?.id ?? this.newId();
    this.idsByText.set(text, id);
    if (!known) {
      const { promptId, at } = turn;
      const source = { sessionId: hostSessionId(turn.sessionId), promptId, speaker: 'user', at } as const;
      this.drafts.push({ type: 'added', subject: id, statement, source, model });
      facts.set(id, { ...statement, id, source, status: 'active', mentions: 1, updatedAt: turn.at });
    } else if (overlapping.some((cited) => cited.id === id)) this.reword(id, kind, text);

    for (const old of replaces.flatMap((oldId) => facts.get(oldId) ?? [])) {
      if (!bearsOn(this.context.evidence, old) || !isInReach(old)) continue;
      if (isFixed(this.db, old) || !coversScope(statement, old)) this.raiseTension(old.id, id, 'blocking');
      else this.supersede(old.id, id);
    }
    for (const fact of known ? [] : conflicting)
      if (!this.isFromThisTurn(fact)) this.raiseTension(fact.id, id, 'blocking');
  }

  private raiseTension(first: string, second: string, wanted: Severity): void {
    const pair = [first, second].flatMap((name) => this.context.facts.get(this.idsByText.get(name) ?? name) ?? []);
    const [older, newer] = pair.sort((a, b) => Date.parse(a.source.at) - Date.parse(b.source.at));
    const isRaised = this.drafts.some(
      (draft) => draft.type === 'raised' && pair.every(({ id }) => draft.facts.includes(id)),
    );
    if (!older || !newer || older === newer || isRaised) return;
    if (compareScopes(newer, older) === 'apart' || !(coversScope(newer, older) || isDisputedException(newer, older)))
      return;
    if (allTensions(this.db).some(({ facts }) => facts.every(({ id }) => id === older.id || id === newer.id))) return;
    // A blocking tension interrupts the agent, so it is allowed only against a fact that the user locked.
    const severity = wanted === 'blocking' && older.commitment !== 'locked' ? 'significant' : wanted;
    this.drafts.push({ type: 'raised', subject: this.newId(), facts: [older.id, newer.id], severity });
  }

  /** A turn can change only a fact that is no newer than it, and that it speaks of. */
  private findChangeable(id: string): Fact | undefined {
    const { facts, turn, evidence } = this.context;
    const fact = facts.get(id);
    if (!fact || !holdsOnBranch(fact, this.context.branch) || isFixed(this.db, fact) || fact.source.at > turn.at)
      return undefined;
    return this.isFromThisTurn(fact) || bearsOn(evidence, fact) ? fact : undefined;
  }

  private isFromThisTurn({ id }: Fact): boolean {
    return this.citations.some((cited) => cited.id === id);
  }

  private invertsOwnFact(statement: Statement, fact: Fact): boolean {
    if (!this.isFromThisTurn(fact) || fact.guess) return false;
    return findRelation(parsePosition(statement), parsePosition(fact), false) === 'opposes';
  }

  private checkWording(kind: Kind, wording: string, quote: string, replaced?: Fact): Statement | undefined {
    const { evidence, turn } = this.context;
    const text = redact(takeStart(wording, 2000));
    const listReplaced = () =>
      replaced && (this.isFromThisTurn(replaced) || bearsOn(evidence, replaced)) ? [replaced] : [];
    if ('refusal' in checkNote({ kind, text }, [evidence], listReplaced)) return undefined;
    return { ...buildStatement(kind, text, quote, turn.at), origin: 'note' };
  }
}
