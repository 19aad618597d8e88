import { put } from './files.mjs';

const LETTERS = 'bcdfghjkmnpqrstvwxz';
const PLACES = ['button', 'sidebar', 'header', 'dialog', 'table', 'footer', 'chart'];

/** Imports facts as format 2 inferred them from spent requests, one a day from 1 January 2025. Returns their ids. */
export function importGuesses(project, count) {
  const events = Array.from({ length: count }, (_, index) => {
    const subject = `g2${[361, 19, 1].map((unit) => LETTERS[Math.floor(index / unit) % 19]).join('')}`;
    const at = new Date(Date.UTC(2025, 0, 1 + index, 12)).toISOString();
    const text = `Move the ${PLACES[index % PLACES.length]} of screen ${subject} a little to the left`;
    const statement = { kind: index % 2 ? 'decision' : 'lesson', text, quote: text, confidence: 0.6 };
    const source = { sessionId: null, promptId: null, speaker: 'user', at };
    return { record: 'event', type: 'added', subject, change: `old-${index}`, at, statement, source };
  });
  const lines = [{ record: 'forge', format: 2, name: 'old' }, ...events].map((line) => `${JSON.stringify(line)}\n`);
  project.forge('import', put(project.scratch, 'guesses.jsonl', lines.join('')), '--yes');
  return events.map(({ subject }) => subject);
}
