import { parsePosition } from '../../facts/compare/position';
import { findRelation } from '../../facts/compare/relation';
import type { Draft } from '../../facts/events';
import { buildStatement } from '../../facts/extract/statement';
import type { Fact, Kind, Statement } from '../../facts/facts';
import { bearsOn, checkNote } from '../../facts/notes/check';
import type { Evidence } from '../../facts/notes/evidence';
import { redact } from '../../lib/secrets/redact';
import { toOneLine } from '../../lib/text/controls';
import { takeStart } from '../../lib/text/display';
import { hostSessionId, type Turn } from '../../store/turn';
import type { Excerpt } from './excerpt';
import type { Edits } from './questions';

const MAX_EDITS_PER_LIST = 12;
const MIN_QUOTE_CHARACTERS = 8;

export interface EditContext {
  /** The user's words, which the model's wording must rest on. */
  evidence: Evidence;
  turn: Turn;
  excerpt: Excerpt;
  /** The sentences of this turn that facts rest on, and whether they still hold. */
  citations: { id: string; quote: string; holds: number }[];
  /** The facts that the model was shown, as they are now, and any that it has added since. Active ones only. */
  facts: Map<string, Fact>;
  /** The user approved, edited or entered it. */
  isFixed(fact: Fact): boolean;
  /** These two facts have, or once had, a tension. */
  haveTension(first: string, second: string): boolean;
  newId(): string;
  model: string;
}

/** Turns the model's edits about one turn into events. An edit that the turn does not support is dropped. */
export function checkEdits(edits: Edits, turnNumber: number, context: EditContext): Draft[] {
  const selectForTurn = <Edit extends { turn: number }>(all: Edit[]) =>
    all.filter(({ turn }) => turn === turnNumber).slice(0, MAX_EDITS_PER_LIST);
  const checker = new EditChecker(context);
  for (const edit of selectForTurn(edits.reword)) checker.reword(edit.id, edit.kind, edit.text);
  for (const { id } of selectForTurn(edits.withdraw)) checker.supersede(id);
  for (const edit of selectForTurn(edits.add)) checker.add(edit);
  for (const { keep, drop } of selectForTurn(edits.merge))
    if (keep !== drop && context.facts.has(keep)) checker.supersede(drop, keep);
  for (const { first, second, severity } of selectForTurn(edits.tensions))
    checker.raiseTension(first, second, severity);
  return checker.drafts;
}

class EditChecker {
  readonly drafts: Draft[] = [];
  /** A new fact has no id yet, so the model refers to it by its text. */
  private readonly idsByText = new Map<string, string>();

  constructor(private readonly context: EditContext) {}

  reword(id: string, kind: Kind, wording: string): void {
    const fact = this.findChangeable(id);
    const statement = fact && this.buildCheckedStatement(kind, wording, fact.quote, fact);
    if (!statement || !this.isFromThisTurn(fact) || this.inverts(statement, fact)) return;
    const { quote: _, ...fresh } = statement;
    // A task keeps its state, and a decision its commitment.
    const { text, reason, alternatives, options, confidence, origin } = fresh;
    const amendment = kind === fact.kind ? { text, reason, alternatives, options, confidence, origin } : fresh;
    this.drafts.push({ type: 'reworded', subject: id, amendment, model: this.context.model });
  }

  supersede(id: string, by?: string): void {
    if (!this.findChangeable(id)) return;
    this.drafts.push({ type: 'superseded', subject: id, by, model: this.context.model });
    this.context.facts.delete(id);
  }

  add({ kind, text, quote, replaces }: Edits['add'][number]): void {
    const { turn, excerpt, citations, facts, newId, model } = this.context;
    const isTyped = [turn.text, excerpt.user].every((shown) => toOneLine(shown).includes(toOneLine(quote)));
    const isWholeAnswer = excerpt.user
      .split(/[\n.,!]/)
      .some((part) => part.trim() && part.trim() === quote.replace(/[.,!]$/, ''));
    if (!isTyped || (quote.trim().length < MIN_QUOTE_CHARACTERS && !isWholeAnswer)) return;
    // What the user has since forgotten, edited or replaced must not come back from the same words.
    const overlapping = citations.filter((cited) => cited.quote.includes(quote) || quote.includes(cited.quote));
    const statement = this.buildCheckedStatement(kind, text, quote, facts.get(replaces[0] ?? ''));
    if (!statement || overlapping.some(({ holds }) => !holds)) return;

    const position = parsePosition(statement);
    const conflicting = [...facts.values()].filter((fact) => {
      const relation = findRelation(position, parsePosition(fact), false);
      return relation === 'opposes' || relation === 'updates' || relation === 'rivals';
    });
    // The model may not contradict a later fact, or one that the user stated outright in this turn.
    if (
      conflicting.some(
        (fact) => fact.source.at > turn.at || (this.isFromThisTurn(fact) && this.inverts(statement, fact)),
      )
    )
      return;
    const isSame = (fact: Fact) =>
      !replaces.includes(fact.id) &&
      (findRelation(position, parsePosition(fact), false) === 'repeats' ||
        (fact.kind === kind && fact.quote === quote && overlapping.some(({ id }) => id === fact.id)));
    const known = [...facts.values()].find(isSame);
    const id = known?.id ?? newId();
    this.idsByText.set(text, id);
    if (!known) {
      const { promptId, at } = turn;
      const source = { sessionId: hostSessionId(turn.sessionId), promptId, speaker: 'user', at } as const;
      this.drafts.push({ type: 'added', subject: id, statement, source, model });
      facts.set(id, { ...statement, id, source, status: 'active', mentions: 1, updatedAt: turn.at });
    } else if (overlapping.some((cited) => cited.id === id)) this.reword(id, kind, text);

    for (const old of replaces.flatMap((oldId) => facts.get(oldId) ?? [])) {
      if (!bearsOn(this.context.evidence, old)) continue;
      if (this.context.isFixed(old)) this.raiseTension(old.id, id, 'blocking');
      else this.supersede(old.id, id);
    }
    for (const fact of known ? [] : conflicting)
      if (!this.isFromThisTurn(fact)) this.raiseTension(fact.id, id, 'blocking');
  }

  raiseTension(first: string, second: string, wanted: Edits['tensions'][number]['severity']): void {
    const { facts, haveTension, newId } = this.context;
    const pair = [first, second].flatMap((name) => facts.get(this.idsByText.get(name) ?? name) ?? []);
    const [older, newer] = pair.sort((a, b) => Date.parse(a.source.at) - Date.parse(b.source.at));
    const isRaised = this.drafts.some(
      (draft) => draft.type === 'raised' && pair.every(({ id }) => draft.facts.includes(id)),
    );
    if (!older || !newer || older === newer || isRaised || haveTension(older.id, newer.id)) return;
    // A blocking tension interrupts the agent, so it is allowed only against a fact that the user locked.
    const severity = wanted === 'blocking' && older.commitment !== 'locked' ? 'significant' : wanted;
    this.drafts.push({ type: 'raised', subject: newId(), facts: [older.id, newer.id], severity });
  }

  /** A turn can change only a fact that is no newer than it, and that it speaks of. */
  private findChangeable(id: string): Fact | undefined {
    const { facts, isFixed, turn, evidence } = this.context;
    const fact = facts.get(id);
    if (!fact || isFixed(fact) || fact.source.at > turn.at) return undefined;
    return this.isFromThisTurn(fact) || bearsOn(evidence, fact) ? fact : undefined;
  }

  private isFromThisTurn({ id }: Fact): boolean {
    return this.context.citations.some((cited) => cited.id === id);
  }

  private inverts(statement: Statement, fact: Fact): boolean {
    return !fact.guess && findRelation(parsePosition(statement), parsePosition(fact), false) === 'opposes';
  }

  private buildCheckedStatement(
    kind: Kind,
    wording: string,
    quote: string,
    replaced: Fact | undefined,
  ): Statement | undefined {
    const { evidence, turn } = this.context;
    const text = redact(takeStart(wording, 2000));
    const listReplaced = () =>
      replaced && (this.isFromThisTurn(replaced) || bearsOn(evidence, replaced)) ? [replaced] : [];
    if ('refusal' in checkNote({ kind, text }, [evidence], listReplaced)) return undefined;
    return { ...buildStatement(kind, text, quote, turn.at), origin: 'note' };
  }
}
