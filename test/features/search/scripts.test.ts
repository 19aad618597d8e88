import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openDatabase } from '../../../src/facts/open/database';
import { searchMemory } from '../../../src/features/search/search';
import { Database } from '../../../src/store/database';
import { placeAt } from '../../../src/workspace/locate';
import { Conversation } from '../../support/conversation';

test.each([
  ['Thai', 'เราจะใช้ฐานข้อมูลใหม่สำหรับลูกค้า', 'ฐานข้อมูล', 'ไม้'],
  ['Thai with "am"', 'ระบบชำระเงินทำงานช้า', 'ชำระเงิน', 'ข้าว'],
  ['Thai, where a tone tells two words apart', 'วันนี้กินข้าวแล้ว', 'ข้าว', 'ข่าว'],
  ['Lao', 'ພວກເຮົາໃຊ້ຖານຂໍ້ມູນໃໝ່', 'ຂໍ້ມູນ', 'ລູກຄ້າ'],
  ['Khmer', 'យើងប្រើមូលដ្ឋានទិន្នន័យថ្មី', 'ទិន្នន័យ', 'អតិថិជន'],
  ['Burmese', 'ကျွန်တော်တို့ဒေတာဘေ့စ်အသစ်ကိုသုံးမယ်', 'အသစ်', 'ငွေ'],
  ['Tibetan', 'ང་ཚོས་གཞི་གྲངས་མཛོད་གསར་པ་བེད་སྤྱོད།', 'གཞི་གྲངས', 'དངུལ'],
  ['Latin among Thai', 'ใช้Postgresสำหรับงานนี้', 'postgres', 'stripe'],
])('one word is found in %s', (_, sentence, word, absent) => {
  const { project } = new Conversation().play(`${'filler '.repeat(60)}${sentence}`);
  expect(searchMemory(project, word, {})).toMatchObject([{ snippet: expect.stringContaining(sentence) }]);
  expect(searchMemory(project, absent, {})).toEqual([]);
});

test('a store of format 2 is indexed again for such words', () => {
  const folder = mkdtempSync(join(tmpdir(), 'forge-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, 'forge.db');
  copyFileSync('test/fixtures/format-2/forge.db', file);
  const old = new Database(file, 0);
  const text = 'เราจะใช้ฐานข้อมูลใหม่';
  old.run("INSERT INTO turns VALUES (999, 'thai', NULL, NULL, 'prompt', '2026-01-01T00:00:00Z', '', 0, '[]', ?)", text);
  old.run('INSERT INTO turn_index (rowid, text) VALUES (999, ?)', text);
  old.close();
  const db = openDatabase(file, 0);
  expect(searchMemory({ ...placeAt(folder), db }, 'ข้อมูล', {})).toMatchObject([{ text }]);
  db.close();
});
