// The measures that docs/benchmarks.md describes. Each is a count of hits, and of what they are out of.
import type { Fact } from '../../src/facts/facts';
import type { Model } from '../../src/features/model/ask';
import { holdsKey, type Item, type LabelledPrompt } from './corpus';
import { replay } from './replay';

export type Counts = Record<string, [hits: number, outOf: number]>;

const count = <Value>(all: Value[], isHit: (value: Value) => unknown): Counts[string] => [
  all.filter(isHit).length,
  all.length,
];
const wordsOf = (text: string) => new Set(text.toLowerCase().match(/\p{Script=Han}|[\p{L}\p{N}]{3,}/gu));
const inCommon = (left: Set<string>, right: Set<string>) => [...left].filter((word) => right.has(word)).length;
const holdsNote = (text: string, { note }: Item) => holdsKey(text, note.replace(/[.。]$/, ''));

/** For each item that overturns an earlier one, the item of that prompt which it has most in common with. */
function replacedItems(prompts: LabelledPrompt[]): Map<Item, Item> {
  const pairs = prompts.flatMap(({ items = [] }) =>
    items.flatMap((item): [Item, Item][] => {
      const likeness = (other: Item) => inCommon(wordsOf(item.note), wordsOf(other.note));
      const earlier = prompts.find(({ id }) => id && id === item.replaces)?.items ?? [];
      const [older] = earlier.toSorted((a, b) => likeness(b) - likeness(a));
      return older ? [[item, older]] : [];
    }),
  );
  return new Map(pairs);
}

/** The fact quotes the item, and holds most of either its self-contained quote or its note. */
function restsOn(fact: Fact, item: Item): boolean {
  const [text, quote, said, note] = [fact.text, fact.quote, item.quote, item.note].map(wordsOf);
  if (inCommon(quote, said) < 0.6 * Math.min(quote.size, said.size)) return false;
  return (item.alone && inCommon(text, said) >= 0.6 * said.size) || inCommon(text, note) >= 0.6 * note.size;
}

export async function measureWithoutNotes(prompts: LabelledPrompt[], model?: Model): Promise<Counts> {
  const { recall, start, facts, asked } = await replay(prompts, { model });
  const replaced = [...replacedItems(prompts).values()];
  const standing = ({ items = [] }: LabelledPrompt) => items.filter((item) => !replaced.includes(item));
  const promptOf = (fact: Fact) => prompts[Number(fact.source.promptId)];
  const scored = facts.filter((fact) => (recall + start).includes(`[${fact.id}]`) && promptOf(fact).durable !== null);
  const sound = count(scored, (fact) => standing(promptOf(fact)).some((item) => restsOn(fact, item)));
  return {
    kept: count(prompts.flatMap(standing), ({ keys }) => keys.every((key) => holdsKey(recall, key))),
    sound,
    noise: [sound[1] - sound[0], prompts.length],
    asked: count(
      asked.filter((_, index) => prompts[index].durable),
      Boolean,
    ),
  };
}

/** The agent writes each labelled note, and after some one-off prompts one of `strangers`, which is about another project. */
export async function measureWithNotes(prompts: LabelledPrompt[], strangers: Item[]): Promise<Counts> {
  const older = replacedItems(prompts);
  const foreign: Item[] = [];
  const notesAfter = (index: number, seen: () => Fact[]) => {
    const { durable, items = [] } = prompts[index];
    const isForeign = durable === false && index % 20 === 5 && strangers.length > 0;
    if (isForeign) foreign.push(strangers[(index * 7 + prompts.length) % strangers.length]);
    return (isForeign ? foreign.slice(-1) : items).map((item) => {
      const replaced = older.get(item);
      const id = replaced && seen().find(({ text }) => holdsNote(text, replaced))?.id;
      return `Noted (${item.kind}${id ? `, replaces ${id}` : ''}): ${item.note}`;
    });
  };
  const { recall, start } = await replay(prompts, { notesAfter });
  const replaced = [...older.values()];
  const standing = prompts.flatMap(({ items = [] }) => items).filter((item) => !replaced.includes(item));
  return {
    'notes: kept': count(standing, (item) => holdsNote(recall, item)),
    'notes: next': count(
      standing.filter(({ scope }) => scope === 'project'),
      (item) => holdsNote(start, item),
    ),
    'notes: stale': count(replaced, (item) => holdsNote(recall + start, item)),
    'notes: foreign': count(foreign, (item) => holdsNote(recall + start, item)),
  };
}
