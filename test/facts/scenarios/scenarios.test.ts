import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Conversation } from '../../support/conversation';
import { readLines } from '../../support/host.mjs';

const files = readdirSync(import.meta.dirname).filter((name) => name.endsWith('.jsonl'));

describe.each(files)('%s', (file) => {
  test.each(readLines(join(import.meta.dirname, file)))('$name', (scenario) => {
    expect(new Conversation().play(...scenario.turns).faults(scenario)).toEqual([]);
  });
});
