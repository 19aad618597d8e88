// Works out what an edit does to the fields of a fact that the user did not name.

import { type Amendment, CLEARABLE_FIELDS, type Draft } from '../../facts/events';
import { isDate } from '../../facts/extract/due-date';
import { readKindFields } from '../../facts/extract/statement';
import type { Fact, Kind } from '../../facts/facts';
import { foldFact } from '../../facts/history/fold';
import { historyOf } from '../../facts/tables/events';
import { Refusal } from '../../lib/errors';
import { parseClaim } from '../../lib/language/claim';
import { Sentence } from '../../lib/language/sentence';
import { toOneLine } from '../../lib/text/controls';
import { shorten } from '../../lib/text/display';
import type { Database } from '../../store/database';
import { validateFactText } from './change';

const FIELD_KINDS: Partial<Record<keyof Amendment, Kind[]>> = {
  priority: ['task'],
  due: ['task'],
  strength: ['constraint'],
  category: ['decision', 'constraint'],
};

/** The fields that words can give a fact, and that the user can also set apart from its words. */
const SETTABLE_FIELDS = ['commitment', 'category', 'strength', 'priority', 'due'] as const;

/** An empty `reason` or `due` takes that field away. */
export function draftEdit(db: Database, fact: Fact, fields: Amendment): Draft {
  const kind = fields.kind ?? fact.kind;
  const text = fields.text === undefined ? undefined : validateFactText(db, fields.text);
  const resets = kind !== fact.kind ? 'kind' : text ? 'wording' : undefined;
  const derived =
    kind !== fact.kind ? deriveForKind(db, fact, kind, text) : text ? deriveForWording(db, fact, text) : {};
  const wanted: Amendment = {
    ...derived,
    ...(resets && hasReasonApart(fact) && { reason: fact.reason }),
    ...validateFields(db, kind, { ...fields, text }),
  };
  const clears = CLEARABLE_FIELDS.filter((name) => name in wanted && !wanted[name] && fact[name]);
  const amendment = Object.fromEntries(Object.entries(wanted).filter(([, value]) => value !== ''));
  return { type: 'edited', subject: fact.id, resets, amendment, ...(clears.length > 0 && { clears }) };
}

/** Returns the fields that were given. Refuses one that this kind of fact does not have. */
export function validateFields(db: Database, kind: Kind, fields: Amendment): Amendment {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  for (const [name] of given) {
    const kinds = FIELD_KINDS[name as keyof Amendment];
    if (kinds && !kinds.includes(kind))
      throw new Refusal(`a ${kind} has no ${name}`, `--${name} is for a ${kinds.join(' or ')}.`);
  }
  if (fields.due && !isDate(fields.due))
    throw new Refusal(`"${shorten(toOneLine(fields.due), 40)}" is not a due date`, 'Give a real date, as YYYY-MM-DD.');
  return { ...Object.fromEntries(given), ...(fields.reason && { reason: validateFactText(db, fields.reason) }) };
}

/** A reason that was read from the old wording goes with it. One that was given beside it stays. */
function hasReasonApart({ reason, text }: Fact): boolean {
  return reason !== undefined && reason !== parseClaim(new Sentence(text)).reason && !text.includes(`(${reason})`);
}

/** A fact that returns to an earlier kind gets back what it had then, such as its lock or its due date. */
function deriveForKind(db: Database, fact: Fact, kind: Kind, text = fact.text): Amendment {
  const fresh = readKindFields(kind, new Sentence(text), fact.source.at);
  const history = historyOf(db, fact.id);
  const then = history.map((_, index) => foldFact(history.slice(0, index + 1))).findLast((one) => one?.kind === kind);
  if (!then) return fresh;
  const kept = SETTABLE_FIELDS.filter((name) => then[name]).map((name) => [name, then[name]]);
  return { ...fresh, ...Object.fromEntries(kept), ...deriveForWording(db, then, text) };
}

/** A field follows the new words if it came from the old ones, or if the new ones state it outright. */
function deriveForWording(db: Database, fact: Fact, text: string): Amendment {
  const read = (words: string, at: string) => readKindFields(fact.kind, new Sentence(words), at);
  // "By Friday" counts from the day on which it was written.
  const wordedAt = findRewordingTime(db, fact) ?? fact.source.at;
  const [before, after] = [read(fact.text, wordedAt), read(text, wordedAt)];
  const fresh = read(text, new Date().toISOString());
  const following = SETTABLE_FIELDS.filter((name) => {
    const isStated = name === 'due' ? after.due !== undefined : name === 'priority' && after.priority !== 'normal';
    return before[name] !== after[name] && (fact[name] === before[name] || isStated);
  });
  const { reason, alternatives, options, scope, condition } = fresh;

  return {
    ...{ reason, alternatives, options, scope, condition },
    ...Object.fromEntries(following.map((name) => [name, fresh[name]])),
  };
}

/** When an edit last gave the fact both new words and a due date. */
function findRewordingTime(db: Database, { id }: Fact): string | undefined {
  return historyOf(db, id).findLast((event) => event.type === 'edited' && event.amendment.text && event.amendment.due)
    ?.at;
}
