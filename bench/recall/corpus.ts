import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** One lasting thing in a prompt. */
export interface Item {
  kind: string;
  /** The user's words, and whether they make sense to someone who has not seen the conversation. */
  quote: string;
  alone: boolean;
  /** The item as one sentence that stands alone. */
  note: string;
  scope: 'project' | 'work';
  /** What a faithful memory must contain. */
  keys: string[];
  /** The id of an earlier prompt whose item this one overturns. */
  replaces?: string;
}

export interface LabelledPrompt {
  id?: string;
  source: string;
  text: string;
  prev_assistant?: string | null;
  /** Null is borderline: neither trained on nor scored. */
  durable: boolean | null;
  items?: Item[];
}

export function readPrompts(file: string | undefined): LabelledPrompt[] {
  const fail = (message: string): never => {
    console.error(`${message}\nGive a JSON Lines file of {source, text, durable, items}; see docs/benchmarks.md.`);
    process.exit(2);
  };
  let lines: string[] = [];
  try {
    lines = readFileSync(file ?? '', 'utf8')
      .replace(/^\uFEFF/, '')
      .split('\n');
  } catch {
    fail(file ? `Cannot read ${file}.` : 'No file was given.');
  }
  return lines.flatMap((line, index) => {
    try {
      const prompt = line.trim() ? JSON.parse(line) : undefined;
      if (prompt && (typeof prompt.text !== 'string' || typeof prompt.source !== 'string'))
        throw new Error('no text or source');
      return prompt ?? [];
    } catch (error) {
      return fail(`${file}, line ${index + 1}: ${(error as Error).message}`);
    }
  });
}

/** The model-written prompts that ship beside this file. */
export function writtenPrompts(): LabelledPrompt[] {
  const folder = join('bench', 'recall');
  return readdirSync(folder)
    .filter((name) => /^written-.*\.jsonl$/.test(name))
    .flatMap((name) => readPrompts(join(folder, name)));
}

export function holdsKey(text: string, key: string): boolean {
  const squeeze = (value: string) => value.toLowerCase().replace(/\s+/g, ' ').trim();
  return squeeze(text).includes(squeeze(key));
}
