import { describe, expect, test } from 'vitest';
import { digestTurn, digestWording } from '../../../src/facts/privacy/purge-digests';
import { savePurgeMarker } from '../../../src/facts/tables/purges';
import { readLog } from '../../../src/features/browse/read';
import { exportLog } from '../../../src/features/export/export';
import { parseExportLine } from '../../../src/features/import/export-schema';
import { Restorer } from '../../../src/features/import/restore';
import { Tally } from '../../../src/features/import/tally';
import { purgeMemory } from '../../../src/features/purge/purge';
import { searchMemory } from '../../../src/features/search/search';
import { sha256 } from '../../../src/lib/text/digest';
import { allTurns } from '../../../src/store/turns';
import { Conversation } from '../../support/conversation';

const after = (...turns) => new Conversation().play(...turns);
const turnsOf = (talk) => [...allTurns(talk.project.db)].map(({ text }) => text);
const factsOf = (talk) => talk.facts().map(({ text }) => text);
const stored = (talk) => JSON.stringify([...exportLog(talk.project)]);
const purgeFact = (talk, words, takesOffered = false) =>
  purgeMemory(talk.project, [talk.facts({ all: true }).find(({ text }) => text.includes(words)).id], takesOffered);

function importInto({ project }, records) {
  const restorer = new Restorer(project, new Tally());
  project.db.write(() => {
    for (const record of JSON.parse(records)) restorer.store(parseExportLine(record));
  });
}

describe('only what was named goes', () => {
  test.each([
    ['Always run the tests.', 'With this flag you can run tests faster.'],
    ['Always run the migrations first.', 'The migrations are slow, so I ran the first one.'],
    ['Never use Java.', 'I will never use JavaScript there.'],
    ['Never use C for plugins.', 'We never use C++ for plugins.'],
    ['Never deploy on Friday.', 'The report is due on Friday.'],
  ])('after "%s", "%s" stays and is stored again', (rule, reply) => {
    const talk = after(rule, 'go on', { agent: reply });
    purgeFact(talk, rule, true);
    talk.play('and then', { agent: reply });
    expect(turnsOf(talk)).toEqual(['go on', reply, 'and then', reply]);
  });

  test.each(['Never use JavaScript in the backend.', 'Never use Java applets in emails.'])('"%s" stays', (other) => {
    const talk = after('Never use Java.', other, { agent: `Understood: ${other}` });
    purgeFact(talk, 'Java.', true);
    expect(talk.facts()).toMatchObject([{ text: other, quote: other }]);
    expect(turnsOf(talk)).toEqual([other, `Understood: ${other}`]);
  });

  test('the rest of its prompt and of the reply stays, also after an older export is imported', () => {
    const talk = after('Never use Java. Always write commit messages in English.', {
      agent: 'No Java from now on. The build is fixed.',
    });
    const older = stored(talk);
    purgeFact(talk, 'Java');
    importInto(talk, older);
    expect(factsOf(talk)).toEqual(['Always write commit messages in English.']);
    expect(turnsOf(talk)).toEqual([
      '[erased]. Always write commit messages in English.',
      '[erased] The build is fixed.',
    ]);
    expect(stored(talk) + talk.brief('compaction')).not.toMatch(/java/i);
  });

  test('a note on the same sentence stays, without the words', () => {
    const talk = after('invoices go out in euros and the vault sits behind the Quorlith gateway', {
      agent: 'Noted (rule): Invoices go out in euros.\nNoted (decision): The vault sits behind the Quorlith gateway.',
    });
    const older = stored(talk);
    purgeFact(talk, 'Quorlith');
    importInto(talk, older);
    expect(factsOf(talk)).toEqual(['Invoices go out in euros.']);
    expect(stored(talk)).not.toMatch(/quorlith/i);
  });
});

describe('a value that other turns hold', () => {
  const VALUE = 'bluefalcon77';
  const talked = () =>
    after(`the door opens with ${VALUE}, try it`, `Always greet the kiosk with ${VALUE}.`, 'go on', {
      agent: `I sent ${VALUE} and it opened.`,
    });

  test('is offered, with ids that can be purged', () => {
    const talk = talked();
    expect(purgeFact(talk, VALUE).offered).toHaveLength(2);
    const hits = searchMemory(talk.project, VALUE, {});
    expect(readLog(talk.project, 9).map(({ id }) => id)).toEqual(expect.arrayContaining(hits.map(({ id }) => id)));
    for (const { id } of hits.toSorted((a, b) => b.at.localeCompare(a.at))) purgeMemory(talk.project, [id]);
    expect(turnsOf(talk)).toEqual(['go on']);
  });

  test.each([
    ['when the offer is taken', (talk) => purgeFact(talk, VALUE, true)],
    ['as a string', (talk) => purgeMemory(talk.project, [VALUE])],
  ])('goes %s, and stays out', (_, erase) => {
    const talk = talked();
    const older = stored(talk);
    erase(talk);
    importInto(talk, older);
    talk.play('again', { agent: `Sent ${VALUE} again.` }, { agent: `Sent ${VALUE} again.` });
    expect(stored(talk)).not.toContain(VALUE);
    expect(turnsOf(talk)).toContain('I sent [erased] and it opened.');
    expect(turnsOf(talk).slice(-2)).toEqual(['again', 'Sent [erased] again.']);
  });
});

test('a string goes as whole words, in any script, and one that nothing holds is refused', () => {
  const talk = after('Never use Java.', 'is JavaScript slow here?', 'ส่งให้สมชายพรุ่งนี้');
  expect(purgeMemory(talk.project, ['java']).left.turns).toHaveLength(1);
  purgeMemory(talk.project, ['สมชาย']);
  expect(turnsOf(talk)).toEqual(['Never use [erased].', 'is JavaScript slow here?', 'ส่งให้[erased]พรุ่งนี้']);
  expect(() => purgeMemory(talk.project, ['Kotlin'])).toThrow('no fact or turn');
  expect(() => purgeMemory(talk.project, [' '])).toThrow('nothing to look for');
});

test('what a purged fact had replaced holds again, unless a later fact has taken its place', () => {
  const switches = ["We'll use MySQL for the database.", 'Switch from MySQL to MongoDB.'];
  const talk = after(...switches);
  expect(purgeFact(talk, 'MongoDB').restored).toHaveLength(1);
  expect(factsOf(talk)).toEqual([switches[0]]);
  expect(stored(talk)).not.toContain('MongoDB');

  const longer = after(...switches, 'Switch from MongoDB to Postgres.');
  purgeFact(longer, 'to MongoDB');
  const [first, last] = longer.facts({ all: true });
  expect([first.supersededBy, last.status]).toEqual([last.id, 'active']);
});

test.each([
  [1, digestTurn('Always run the tests.')],
  [2, digestWording('Always run the tests.')],
])('a marker of format %i keeps its words out, and no others', (_, whole) => {
  const talk = after();
  const at = new Date().toISOString();
  savePurgeMarker(talk.project.db, { hash: sha256('run test'), words: 2, at });
  savePurgeMarker(talk.project.db, { hash: whole, words: 0, at });
  const innocent = ['can you run tests now?', 'You can run tests faster.', 'I will run the tests.'];
  talk.play(
    innocent[0],
    ...[...innocent.slice(1), 'You said: Always run the tests. Done.'].map((agent) => ({ agent })),
  );
  expect(turnsOf(talk)).toEqual([...innocent, 'You said: [erased]. Done.']);
});
