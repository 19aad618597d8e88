import { mkdirSync, mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { fingerprintFactFiles } from '../../../src/features/sharing/facts-folder';

test('the fingerprint reads no more of a file than the limit, and changes when the file crosses it', () => {
  const checkout = mkdtempSync(join(tmpdir(), 'forge-facts-'));
  onTestFinished(() => rmSync(checkout, { recursive: true }));
  mkdirSync(join(checkout, 'project-memory/facts'), { recursive: true });
  const file = join(checkout, 'project-memory/facts/large.md');
  writeFileSync(file, '---\nkind: rule\n---\nUse tabs.');
  const [atLimit, over, farOver] = [64_000, 64_001, 10_000_000].map((size) => {
    truncateSync(file, size);
    return fingerprintFactFiles({ checkout });
  });
  expect(over).not.toBe(atLimit);
  expect(farOver).toBe(over);
});
