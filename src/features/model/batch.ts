import type { Draft } from '../../facts/events';
import type { Fact } from '../../facts/facts';
import { listCitations } from '../../facts/tables/events';
import { factById, findFactsAbout, strongestFacts } from '../../facts/tables/facts';
import { findAnsweredMessage } from '../../facts/turns/exchanges';
import { findFactsStatedBy } from '../../facts/turns/store-turn';
import { shorten } from '../../lib/text/display';
import type { Database } from '../../store/database';
import type { Turn } from '../../store/turn';
import { userTurnBefore } from '../../store/turns';
import { askModel, type Model, measureBytes, measureRoom } from './ask';
import { applyEdits, type Exchange, type GroupAnswer, isFixed } from './check-edits';
import { buildExcerpt, type Excerpt } from './excerpt';
import { CLASSIFYING, EXTRACTING } from './questions';
import { clearFailure, listUnconfirmedKeys, setRefinementState } from './queue';
import type { ModelSettings } from './settings';

export const BATCH_TURNS = 8;
const MAX_FACTS = 40;
const MAX_FACT_CHARACTERS = 240;
/** The part of a request that turns may fill. Facts get the rest. */
const TURNS_SHARE = 0.6;

/** Sends the turns to the model, and applies the edits that pass the checks. On a ModelFailure no fact has changed. */
export async function refineBatch(db: Database, model: Model, turns: Turn[]): Promise<Draft[]> {
  const answers: GroupAnswer[] = [];
  for (const group of groupExchanges(db, model.settings, turns))
    answers.push(await askAboutExchanges(db, model, group));
  return db.write(() => {
    for (const { key } of turns) setRefinementState(db, key, 'done');
    clearFailure(db);
    return answers.flatMap((answer) => applyEdits(db, answer, model.settings.qualityModel));
  });
}

/** The turns that have prose, in groups that each fit one request. */
export function groupExchanges(db: Database, settings: ModelSettings, turns: Turn[]): Exchange[][] {
  const room = TURNS_SHARE * measureRoom(settings, EXTRACTING.instructions);
  const groups: Exchange[][] = [];
  for (const turn of turns) {
    const exchange = { turn, excerpt: fitExcerpt(db, turn, room) };
    if (!exchange.excerpt.user) continue;
    const last = groups.at(-1);
    if (last && measureBytes(numberExchanges([...last, exchange])) <= room) last.push(exchange);
    else groups.push([exchange]);
  }
  return groups;
}

function numberExchanges(exchanges: Exchange[]) {
  return exchanges.map(({ excerpt }, index) => ({ turn: index + 1, ...excerpt }));
}

async function askAboutExchanges(db: Database, model: Model, exchanges: Exchange[]): Promise<GroupAnswer> {
  const { fastModel, qualityModel } = model.settings;
  // A turn that already has a fact skips classifying: the quality model should check that fact in any case.
  const unclassified = exchanges.filter(({ turn }) => findFactsStatedBy(db, turn.key).length === 0);
  const turns = numberExchanges(unclassified);
  const { durable = [] } = turns.length > 0 ? await askModel(db, model, fastModel, CLASSIFYING, { turns }) : {};
  const chosen = exchanges.filter(
    (exchange) => !unclassified.includes(exchange) || durable.includes(unclassified.indexOf(exchange) + 1),
  );

  const facts = selectFactsToShow(db, chosen).map(({ fact, turn }) => ({
    id: fact.id,
    turn,
    kind: fact.kind,
    text: shorten(fact.text, MAX_FACT_CHARACTERS),
    fixed: isFixed(db, fact) || undefined,
  }));
  const input = { turns: numberExchanges(chosen), facts };
  const room = measureRoom(model.settings, EXTRACTING.instructions);
  while (facts.length > 0 && measureBytes(input) > room) facts.pop();
  const edits = chosen.length > 0 ? await askModel(db, model, qualityModel, EXTRACTING, input) : undefined;
  return { edits, chosen, shownIds: facts.map(({ id }) => id) };
}

/** Leaves out forgotten sentences, and an agent's message that an earlier turn answered. Shortens the rest to fit. */
function fitExcerpt(db: Database, turn: Turn, maxBytes: number): Excerpt {
  const forgotten = listCitations(db, [turn.key]).filter(({ id }) => factById(db, id)?.status === 'forgotten');
  const text = forgotten.reduce((rest, { quote }) => rest.replaceAll(quote, ''), turn.text);
  const message = findAnsweredMessage(db, turn, userTurnBefore(db, turn));
  let excerpt = buildExcerpt(text, message);
  for (let share = 0.8; share > 0.001 && measureBytes(excerpt) > maxBytes; share *= 0.8)
    excerpt = buildExcerpt(text, message, share);
  return excerpt;
}

/** The turns' own facts, then related facts, then the strongest rules, goals and decisions. */
function selectFactsToShow(db: Database, exchanges: Exchange[]): { fact: Fact; turn?: number }[] {
  const own = exchanges.flatMap(({ turn }, index) =>
    findFactsStatedBy(db, turn.key).map((fact) => ({ fact, turn: index + 1 })),
  );
  const related = exchanges.flatMap(({ excerpt }) => findFactsAbout(db, excerpt.user.slice(0, 600), 4));
  const standing = (['constraint', 'goal', 'decision'] as const).flatMap((kind) => strongestFacts(db, kind, 500));
  // A fact repeats its prompt's words, so it is held back for as long as that prompt is.
  const heldBack = new Set(listCitations(db, listUnconfirmedKeys(db)).map(({ id }) => id));
  const others = [...related, ...standing].filter(({ id }) => !heldBack.has(id)).map((fact) => ({ fact }));
  const all = [...own, ...others].filter(({ fact }) => fact.source.speaker === 'user');
  return all
    .filter(({ fact }, index) => all.findIndex((other) => other.fact.id === fact.id) === index)
    .slice(0, MAX_FACTS);
}
