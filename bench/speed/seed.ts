// Fills a store through the code that the hooks run. Arguments: the database file and the number of turns.
import { readFileSync } from 'node:fs';
import { parseNotes } from '../../src/facts/notes/parse';
import { openDatabase } from '../../src/facts/open/database';
import { redactAndCut } from '../../src/facts/privacy/storable';
import { storeDelivery } from '../../src/features/capture/store-delivery';
import { fingerprint } from '../../src/lib/text/hash';
import { closeSession, saveEdit, touchSession } from '../../src/store/sessions';
import type { Turn } from '../../src/store/turn';
import { insertTurn, saveSighting } from '../../src/store/turns';

const FACTS = 5000;
const MAX_NOTES_PER_REPLY = 20;
const NOTE_KINDS = ['rule', 'rule', 'decision', 'decision', 'correction', 'goal', 'task'];
const PROMPTS_PER_SESSION = 25;
// The store ends with one long session, which the timed hooks go on with.
const LONG_SESSION = { id: 'long-session', prompts: 2000 };
const MS_PER_TICK = 60_000;
const BRANCH = 'main';

const [file = '', size] = process.argv.slice(2);
const prompts = Number(size) / 2;
const corpus: { text: string; durable: boolean }[] = [1, 2].flatMap((part) =>
  readFileSync(`bench/recall/written-${part}.jsonl`, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line)),
);
const statements = corpus.filter(({ durable }) => durable);
const requests = corpus.filter(({ durable }) => !durable);
const words = corpus.flatMap(({ text }) => text.match(/\b[a-z]{6,}\b/g) ?? []);

let state = 1;
function random(): number {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
}
const pick = <Item>(items: Item[]) => items[Math.floor(random() * items.length)] as Item;

/** Swaps long words for others of the corpus, or for made-up names, so that the vocabulary keeps growing. */
function varied({ text }: { text: string }): string {
  const other = () => (random() < 0.3 ? `${pick(words)}_${pick(words)}` : pick(words));
  return text.replace(/\b[a-z]{6,}\b/g, (word) => (random() < 0.6 ? other() : word));
}

const db = openDatabase(file, 0);
db.prepareForBulk();
db.exec('PRAGMA synchronous = OFF; PRAGMA cache_size = -500000');
// Each prompt takes three ticks and each session one, so the store ends at about the present.
let clock = Date.now() - (prompts * 3 + prompts / PROMPTS_PER_SESSION + 1) * MS_PER_TICK;

function say(sessionId: string, index: number, kind: 'prompt' | 'reply', text: string): void {
  const speech = { kind, text: redactAndCut(text) };
  const notes = kind === 'reply' ? parseNotes(text) : undefined;
  const delivery = { sessionId, promptId: `prompt-${index}`, at: tick(), branch: BRANCH, speech, notes };
  const stored = storeDelivery(db, { ...delivery, endsSession: false });
  saveSighting(db, `${random()}-${random()}`, stored?.turn.key ?? null);
}

/** Several times quicker than `say`: the turn is stored and indexed, but not read, and its score is made up. */
function fill(sessionId: string, index: number, kind: 'prompt' | 'reply', text: string): void {
  const key = fingerprint(`${index} ${kind}`);
  const highlights: Turn['highlights'] = kind === 'prompt' ? [[0, text.length, 0.001 + 0.3 * random() ** 8]] : [];
  insertTurn(db, { key, sessionId, promptId: `prompt-${index}`, at: tick(), kind, text, highlights });
  saveSighting(db, `${random()}-${random()}`, key);
}

function tick(): string {
  clock += MS_PER_TICK;
  return new Date(clock).toISOString();
}

/** The facts are spread evenly. A small store has them all in its first half, many to a prompt. */
function countFactsDue(index: number): number {
  const share = Math.min(1, (index + 1) / (prompts < FACTS ? prompts / 2 : prompts));
  return Math.min(MAX_NOTES_PER_REPLY, Math.floor(FACTS * share) - db.count('SELECT count(*) FROM facts'));
}

for (let first = 0; first < prompts; first += PROMPTS_PER_SESSION) {
  const isLong = first >= prompts - Math.min(LONG_SESSION.prompts, prompts / 2);
  const sessionId = isLong ? LONG_SESSION.id : `session-${first}`;
  db.write(() => {
    touchSession(db, sessionId, tick(), BRANCH);
    for (let index = first; index < Math.min(prompts, first + PROMPTS_PER_SESSION); index++) {
      const lasting = Array.from({ length: countFactsDue(index) }, () => varied(pick(statements)));
      const store = isLong || lasting.length > 0 ? say : fill;
      store(sessionId, index, 'prompt', lasting.join('\n\n') || varied(pick(requests)));
      const notes = lasting.map((statement) => `Noted (${pick(NOTE_KINDS)}): ${statement}\n\n`).join('');
      const sentences = Array.from({ length: 1 + random() * 10 }, () => varied(pick(requests)));
      store(sessionId, index, 'reply', notes + sentences.join('. '));
      saveEdit(db, sessionId, `src/${pick(words)}/${pick(words)}.ts`, tick());
    }
    if (!isLong) closeSession(db, sessionId);
  });
}
db.close();
