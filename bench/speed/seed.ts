// Fills a store through the code that the hooks run. Arguments: the database file and the number of turns.
import { readFileSync } from 'node:fs';
import { parseNotes } from '../../src/facts/notes/parse';
import { openDatabase } from '../../src/facts/open/database';
import { redactAndCut } from '../../src/facts/privacy/storable';
import { storeDelivery } from '../../src/features/capture/store-delivery';
import { saveEdit } from '../../src/store/sessions';
import { saveSighting } from '../../src/store/turns';

const FACTS = 5000;
const MAX_NOTES_PER_REPLY = 20;
const NOTE_KINDS = ['rule', 'rule', 'decision', 'decision', 'correction', 'goal', 'task'];
const PROMPTS_PER_SESSION = 25;
// The store ends with one long session, which the timed hooks go on with.
const LONG_SESSION = { id: 'long-session', prompts: 2000 };
const MS_PER_TURN = 60_000;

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
let clock = Date.now() - prompts * 2 * MS_PER_TURN;

function say(sessionId: string, index: number, kind: 'prompt' | 'reply', text: string, endsSession = false): void {
  clock += MS_PER_TURN;
  const at = new Date(clock).toISOString();
  const speech = { kind, text: redactAndCut(text) };
  const notes = kind === 'reply' ? parseNotes(text) : undefined;
  const recorded = storeDelivery(db, {
    sessionId,
    promptId: `prompt-${index}`,
    at,
    branch: 'main',
    speech,
    notes,
    endsSession,
  });
  saveSighting(db, `${random()}-${random()}`, recorded?.turn.key ?? null);
  if (kind === 'reply') saveEdit(db, sessionId, `src/${pick(words)}/${pick(words)}.ts`, at);
}

for (let first = 0; first < prompts; first += PROMPTS_PER_SESSION) {
  const isLong = first >= prompts - LONG_SESSION.prompts;
  const sessionId = isLong ? LONG_SESSION.id : `session-${first}`;
  const end = Math.min(prompts, first + PROMPTS_PER_SESSION);
  db.write(() => {
    for (let index = first; index < end; index++) {
      // The facts are spread evenly, so a prompt in a small store states several.
      const factsDue = Math.floor((FACTS * (index + 1)) / prompts) - db.count('SELECT count(*) FROM facts');
      const lasting = Array.from({ length: Math.min(factsDue, MAX_NOTES_PER_REPLY) }, () => varied(pick(statements)));
      say(sessionId, index, 'prompt', lasting.join('\n\n') || varied(pick(requests)));
      const notes = lasting.map((statement) => `Noted (${pick(NOTE_KINDS)}): ${statement}\n\n`).join('');
      const sentences = Array.from({ length: 1 + random() * 10 }, () => varied(pick(requests)));
      say(sessionId, index, 'reply', notes + sentences.join('. '), !isLong && index === end - 1);
    }
  });
}
db.close();
