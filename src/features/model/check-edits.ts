import { parsePosition } from '../../facts/compare/position';
import { findRelation } from '../../facts/compare/relation';
import type { Draft } from '../../facts/events';
import { buildStatement } from '../../facts/extract/statement';
import type { Fact, Kind, Statement } from '../../facts/facts';
import { bearsOn, checkNote } from '../../facts/notes/check';
import type { Evidence } from '../../facts/notes/evidence';
import { redact } from '../../lib/secrets/redact';
import { takeStart, toOneLine } from '../../lib/text/display';
import { hostSessionId, type Turn } from '../../store/turn';
import type { Edits } from './questions';

const MAX_EDITS_OF_A_SORT = 12;
const MIN_QUOTE_CHARACTERS = 8;

export interface EditContext {
  /** What the check may take the model's wording to rest on. */
  said: Evidence;
  turn: Turn;
  /** What the model was shown of it. */
  excerpt: { agent?: string; user: string };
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

/** The part of a model's answer about one turn that can be believed, as events. Everything else is dropped. */
export function checkEdits(edits: Edits, number: number, situation: EditContext): Draft[] {
  const own = <Edit extends { turn: number }>(all: Edit[]) =>
    all.filter(({ turn }) => turn === number).slice(0, MAX_EDITS_OF_A_SORT);
  const judge = new Judge(situation);
  for (const edit of own(edits.reword)) judge.reword(edit.id, edit.kind, edit.text);
  for (const { id } of own(edits.withdraw)) judge.retire(id);
  for (const edit of own(edits.add)) judge.add(edit);
  for (const { keep, drop } of own(edits.merge))
    if (keep !== drop && situation.facts.has(keep)) judge.retire(drop, keep);
  for (const { first, second, severity } of own(edits.tensions)) judge.raise(first, second, severity);
  return judge.drafts;
}

class Judge {
  readonly drafts: Draft[] = [];
  /** The model names a new fact by the text that it gave. */
  private readonly idsByText = new Map<string, string>();

  constructor(private readonly situation: EditContext) {}

  reword(id: string, kind: Kind, wording: string): void {
    const fact = this.changeable(id);
    const statement = fact && this.checked(kind, wording, fact.quote, fact);
    if (!statement || !this.isOwn(fact) || this.inverts(statement, fact)) return;
    const { quote: _, ...fresh } = statement;
    // A task keeps its state, and a decision its commitment.
    const { text, reason, alternatives, options, confidence, origin } = fresh;
    const amendment = kind === fact.kind ? { text, reason, alternatives, options, confidence, origin } : fresh;
    this.drafts.push({ type: 'reworded', subject: id, amendment, model: this.situation.model });
  }

  retire(id: string, by?: string): void {
    if (!this.changeable(id)) return;
    this.drafts.push({ type: 'superseded', subject: id, by, model: this.situation.model });
    this.situation.facts.delete(id);
  }

  add({ kind, text, quote, replaces }: Edits['add'][number]): void {
    const { turn, excerpt, citations, facts, newId, model } = this.situation;
    const isTyped = [turn.text, excerpt.user].every((said) => toOneLine(said).includes(toOneLine(quote)));
    const isWholeAnswer = excerpt.user
      .split(/[\n.,!]/)
      .some((part) => part.trim() && part.trim() === quote.replace(/[.,!]$/, ''));
    if (!isTyped || (quote.trim().length < MIN_QUOTE_CHARACTERS && !isWholeAnswer)) return;
    // What the user has since forgotten, edited or replaced must not come back from the same words.
    const overlapping = citations.filter((cited) => cited.quote.includes(quote) || quote.includes(cited.quote));
    const statement = this.checked(kind, text, quote, facts.get(replaces[0] ?? ''));
    if (!statement || overlapping.some(({ holds }) => !holds)) return;

    const position = parsePosition(statement);
    const conflicting = [...facts.values()].filter((fact) => {
      const relation = findRelation(position, parsePosition(fact), false);
      return relation === 'opposes' || relation === 'updates' || relation === 'rivals';
    });
    // The user's later words stand, and so does their plain wording in this turn.
    if (conflicting.some((fact) => fact.source.at > turn.at || (this.isOwn(fact) && this.inverts(statement, fact))))
      return;
    const isSame = (fact: Fact) =>
      !replaces.includes(fact.id) &&
      (findRelation(position, parsePosition(fact), false) === 'repeats' ||
        (fact.kind === kind && fact.quote === quote && overlapping.some(({ id }) => id === fact.id)));
    const known = [...facts.values()].find(isSame);
    const id = known?.id ?? newId();
    this.idsByText.set(text, id);
    if (!known) {
      const source = {
        sessionId: hostSessionId(turn.sessionId),
        promptId: turn.promptId,
        speaker: 'user',
        at: turn.at,
      } as const;
      this.drafts.push({ type: 'added', subject: id, statement, source, model });
      facts.set(id, { ...statement, id, source, status: 'active', mentions: 1, updatedAt: turn.at });
    } else if (overlapping.some((cited) => cited.id === id)) this.reword(id, kind, text);

    for (const old of replaces.flatMap((oldId) => facts.get(oldId) ?? [])) {
      if (!bearsOn(this.situation.said, old)) continue;
      if (this.situation.isFixed(old)) this.raise(old.id, id, 'blocking');
      else this.retire(old.id, id);
    }
    for (const fact of known ? [] : conflicting) if (!this.isOwn(fact)) this.raise(fact.id, id, 'blocking');
  }

  raise(first: string, second: string, wanted: Edits['tensions'][number]['severity']): void {
    const { facts, haveTension, newId } = this.situation;
    const pair = [first, second].flatMap((name) => facts.get(this.idsByText.get(name) ?? name) ?? []);
    const [older, newer] = pair.sort((a, b) => Date.parse(a.source.at) - Date.parse(b.source.at));
    const isRaised = this.drafts.some(
      (draft) => draft.type === 'raised' && pair.every(({ id }) => draft.facts.includes(id)),
    );
    if (!older || !newer || older === newer || isRaised || haveTension(older.id, newer.id)) return;
    // A blocking tension interrupts the work, which only the user's own lock may do.
    const severity = wanted === 'blocking' && older.commitment !== 'locked' ? 'significant' : wanted;
    this.drafts.push({ type: 'raised', subject: newId(), facts: [older.id, newer.id], severity });
  }

  /** A turn can change only a fact that is no newer than it, and that it speaks of. */
  private changeable(id: string): Fact | undefined {
    const { facts, isFixed, turn, said } = this.situation;
    const fact = facts.get(id);
    if (!fact || isFixed(fact) || fact.source.at > turn.at) return undefined;
    return this.isOwn(fact) || bearsOn(said, fact) ? fact : undefined;
  }

  private isOwn({ id }: Fact): boolean {
    return this.situation.citations.some((cited) => cited.id === id);
  }

  private inverts(statement: Statement, fact: Fact): boolean {
    return !fact.guess && findRelation(parsePosition(statement), parsePosition(fact), false) === 'opposes';
  }

  private checked(kind: Kind, wording: string, quote: string, replaced: Fact | undefined): Statement | undefined {
    const { said, turn } = this.situation;
    const text = redact(takeStart(wording, 2000));
    if (
      'refusal' in
      checkNote({ kind, text }, [said], () =>
        replaced && (this.isOwn(replaced) || bearsOn(said, replaced)) ? [replaced] : [],
      )
    )
      return undefined;
    return { ...buildStatement(kind, text, quote, turn.at), origin: 'note' };
  }
}
