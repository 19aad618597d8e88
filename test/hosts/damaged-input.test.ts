// Every adapter gets every host's recorded payloads and rows, with random values in random fields.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import Database from 'better-sqlite3';
import fc from 'fast-check';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { HOSTS } from '../../src/hosts/hosts';
import { readLines } from '../../src/hosts/opencode/database';
import { findFiles } from '../../src/lib/files/files';
import { CHECKOUT } from '../support/host.mjs';

const FIXTURES = join(CHECKOUT, 'test/fixtures');
const RECORDINGS = findFiles(FIXTURES, /\.jsonl?$/)
  .filter((path) => !/^(?:format-|guesses|installed-)/.test(relative(FIXTURES, path)))
  .map((path) => {
    const text = readFileSync(path, 'utf8').trim();
    return (path.endsWith('.jsonl') ? text.split('\n') : [text]).flatMap((json) => JSON.parse(json));
  })
  .concat(readOpenCodeSessions());
const RUNS = { seed: 17, numRuns: 6 };
const TEXT_FIELDS = { turn: 'text', blocked: 'text', edit: 'path', command: 'command', fork: 'parentId' };

const oddValues = fc.oneof(
  fc.jsonValue({ maxDepth: 1 }),
  fc.constantFrom(undefined, '', '\0', '__proto__', 'constructor', -1, 1e300, [null], [[]], { toString: 1 }),
);
const damages = fc.array(fc.tuple(fc.nat(), oddValues), { minLength: 50, maxLength: 50 });

/** Its rows are in a database. */
function readOpenCodeSessions() {
  const folder = mkdtempSync(join(tmpdir(), 'forge-rows-'));
  const db = new Database(join(folder, 'opencode.db'));
  db.exec(`BEGIN; ${readFileSync(join(FIXTURES, 'opencode/database.sql'), 'utf8')}; COMMIT`);
  const ids = db.prepare('SELECT id FROM session').pluck().all();
  db.close();
  const sessions = ids.map((id) => [...readLines(db.name, id, 0)].map(({ text }) => JSON.parse(text)));
  rmSync(folder, { recursive: true });
  return sessions;
}

const listSlots = (node) =>
  node && typeof node === 'object' ? Object.keys(node).flatMap((key) => [[node, key], ...listSlots(node[key])]) : [];

/** Each recording as lines of JSON, with about every other row changed in one place. */
function damageRecordings(changes) {
  let count = 0;
  return structuredClone(RECORDINGS).map((rows) =>
    rows.map((row) => {
      const [position, value] = changes[count++ % changes.length];
      const slots = listSlots(row);
      const [node, key] = slots[(position + count) % (2 * slots.length)] ?? [{}, 'none'];
      node[key] = value;
      return JSON.stringify(row);
    }),
  );
}

const isTextOrAbsent = (value) => value === undefined || value === null || typeof value === 'string';

function isSoundPayload({ event, sessionId, promptId, cwd, speech, transcript, notes }) {
  const texts = [event, sessionId, promptId, cwd, speech?.text, transcript?.path];
  return texts.every(isTextOrAbsent) && Array.isArray(notes);
}

function isSoundEntry(entry) {
  const texts = [entry.rowId, entry[TEXT_FIELDS[entry.type] ?? 'type']];
  return texts.every((text) => typeof text === 'string') && isTextOrAbsent(entry.promptId) && /^\d{4}-/.test(entry.at);
}

beforeEach(() => {
  vi.stubEnv('HOME', join(FIXTURES, 'no such home'));
});

describe.each(HOSTS.filter(({ runsInEveryProject }) => !runsInEveryProject))('$name', (host) => {
  test('a damaged payload is refused, or read as a well-formed one', () => {
    const property = fc.property(damages, (changes) => {
      const lines = [...damageRecordings(changes).flat(), '', 'null', '[]', '{"cut'];
      const payloads = lines.flatMap((line) => host.parsePayload(line) ?? []);
      expect(payloads.filter((payload) => !isSoundPayload(payload))).toEqual([]);
    });
    fc.assert(property, { ...RUNS, endOnFailure: true });
  });

  test.runIf(host.transcripts)('damaged rows give well-formed entries', () => {
    const property = fc.property(damages, (changes) => {
      for (const lines of damageRecordings(changes)) {
        const reader = host.transcripts.createReader(null, '2030-01-01T00:00:00.000Z');
        const headers = lines.flatMap((line) => host.transcripts.readHeader(JSON.parse(line), 'file.jsonl') ?? []);
        expect(headers.filter(({ sessionId, cwd, at }) => ![sessionId, cwd, at].every(isTextOrAbsent))).toEqual([]);
        for (const [index, line] of [...lines, '{"cut'].entries()) reader.feed(line, `line ${index}`);
        expect(reader.take().filter((entry) => !isSoundEntry(entry))).toEqual([]);
      }
    });
    fc.assert(property, { ...RUNS, endOnFailure: true });
  });
});
