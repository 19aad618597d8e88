// Every adapter gets arbitrary text, and its own and other hosts' payloads and rows with fields changed.
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { HOSTS } from '../../src/hosts/hosts';
import { parseObject } from '../../src/lib/text/json';
import { TURN_KINDS } from '../../src/store/turn';
import { anyText, fuzzRuns, mutate, mutations } from '../support/fuzz';
import { CHECKOUT } from '../support/host.mjs';
import { SAMPLES } from './samples';

const [text, flag] = [z.string(), z.boolean()];
const optional = (type, names) => Object.fromEntries(names.split(' ').map((name) => [name, type.optional()]));
const notes = z.array(z.object({ kind: text, text, replaces: text.optional() }));

const PAYLOAD = z.object({
  ...optional(text, 'event sessionId cwd agentType source makesBriefDue sentAt command editedPath'),
  promptId: text.nullable(),
  transcript: z.object({ path: text }).optional(),
  speech: z.object({ kind: z.enum(['prompt', 'reply', 'summary']), text }).optional(),
  notes,
  inSubagent: flag,
  isHeadless: flag,
  isManualCompaction: flag,
  resumesAfterCompaction: flag.optional(),
  secondsSinceReply: z.number().optional(),
  finishedCommand: z.object({ command: text, succeeded: flag }).optional(),
});
const HEADER = z.object({ ...optional(text, 'sessionId cwd at'), isInSubagentFile: flag });
const entry = (types, fields) =>
  z.object({ type: z.enum(types), rowId: text, promptId: text.nullable(), at: z.iso.datetime(), ...fields });
const ENTRY = z.discriminatedUnion('type', [
  entry(['turn'], { kind: z.enum(TURN_KINDS), text }),
  entry(['machine-prompt', 'blocked', 'dequeued'], { text }),
  entry(['manual-compaction', 'brief-due']),
  entry(['rewind'], { rowIds: z.array(text), wasAnswered: flag }),
  entry(['fork'], { parentId: text }),
  entry(['notes'], { notes, author: z.enum(['agent', 'summariser']) }),
  entry(['edit', 'plan-file'], { path: text }),
  entry(['command'], { command: text, succeeded: flag }),
  entry(['todo'], { key: text, ...optional(text, 'subject state') }),
  entry(['todo-list'], { items: z.array(z.object({ subject: text, state: text })) }),
]);

const ALL = Object.values(SAMPLES);
const mostlyOwn = (own, all) =>
  fc.oneof({ weight: 4, arbitrary: fc.constantFrom(...own) }, { weight: 1, arbitrary: fc.constantFrom(...all) });
const unknownRows = fc.oneof(
  anyText,
  fc.jsonValue({ maxDepth: 1 }).map((data) => JSON.stringify({ type: 'next_version', id: 'new', data, payload: data })),
);

beforeEach(() => {
  vi.stubEnv('HOME', join(CHECKOUT, 'test/fixtures/no such home'));
});

describe.each(HOSTS.filter(({ runsInEveryProject }) => !runsInEveryProject))('$name', (host) => {
  const { payloads, sessions } = SAMPLES[host.name];

  function readEntries(lines) {
    const reader = host.transcripts.createReader(null, '2030-01-01T00:00:00.000Z');
    for (const [index, line] of lines.entries()) reader.feed(line, `session@${index}`);
    const entries = reader.take();
    z.array(text.nullable()).parse([reader.tip, reader.promptId, reader.branch]);
    return entries;
  }

  test('a damaged payload is refused, or read as a well-formed one', () => {
    const samples = mostlyOwn(
      payloads,
      ALL.flatMap((other) => other.payloads),
    );
    const damaged = fc.tuple(samples, mutations).map(([payload, mutation]) => mutate(payload, mutation));
    const property = fc.property(fc.oneof(damaged, damaged, damaged, anyText), (json) => {
      PAYLOAD.optional().parse(host.parsePayload(json));
    });
    fc.assert(property, fuzzRuns(200));
  });

  test('damaged rows give well-formed entries', () => {
    const samples = mostlyOwn(
      sessions,
      ALL.flatMap((other) => other.sessions),
    );
    const changes = fc.array(fc.option(mutations, { freq: 2 }), { minLength: 7, maxLength: 7 });
    const property = fc.property(samples, changes, (rows, cycle) => {
      const lines = rows.map((row, index) => {
        const mutation = cycle[index % cycle.length];
        return mutation ? mutate(row, { ...mutation, position: mutation.position + index }) : JSON.stringify(row);
      });
      for (const row of lines.flatMap((line) => parseObject(line) ?? []))
        HEADER.optional().parse(host.transcripts.readHeader(row, 'file.jsonl'));
      z.array(ENTRY).parse(readEntries(lines));
    });
    fc.assert(property, fuzzRuns(20));
  });

  test('unknown and unreadable rows change nothing that the rows around them give', () => {
    // Codex shows a blocked prompt only by an empty turn, and a turn with an unknown row may not be empty.
    const readWords = (lines) =>
      readEntries(lines).flatMap(({ rowId: _, ...rest }) => (rest.type === 'blocked' && !rest.text ? [] : rest));
    const sound = sessions.map((rows) => rows.map((row) => JSON.stringify(row)));
    const expected = sound.map(readWords);
    expect(expected.flat().filter(({ kind }) => kind === 'prompt').length).toBeGreaterThan(1);

    const gaps = fc.array(fc.option(unknownRows, { freq: 2 }), { minLength: 1, maxLength: 7 });
    const property = fc.property(fc.nat(sound.length - 1), gaps, (session, cycle) => {
      const lines = sound[session].flatMap((line, index) => [line, cycle[index % cycle.length] ?? []].flat());
      expect(readWords(lines)).toEqual(expected[session]);
    });
    fc.assert(property, fuzzRuns(10));
  });
});
