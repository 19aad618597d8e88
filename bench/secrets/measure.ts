// Each line of a set is one text. ⏎ is a line break, and ⟦ ⟧ mark what has to go.
import { readFileSync } from 'node:fs';

const LEAKED_CHARACTERS = 4;

export function readSet(name: string): string[] {
  return readFileSync(`bench/secrets/${name}.txt`, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => line.replaceAll('⏎', '\n'));
}

/** The texts in which four characters in a row of a secret are left. */
export function listLeaks(texts: string[], redact: (text: string) => string): string[] {
  return texts.filter((marked) => {
    const safe = redact(marked.replace(/[⟦⟧]/g, '')).replaceAll('[redacted]', '\0');
    const context = marked.replace(/⟦.*?⟧/g, '\0');
    const pieces = (marked.match(/(?<=⟦).*?(?=⟧)/g) ?? []).flatMap((secret) =>
      Array.from({ length: secret.length - LEAKED_CHARACTERS + 1 }, (_, at) =>
        secret.slice(at, at + LEAKED_CHARACTERS),
      ),
    );
    return pieces.some((piece) => safe.includes(piece) && !context.includes(piece));
  });
}

export function listMangled(texts: string[], redact: (text: string) => string): string[] {
  return texts.filter((text) => redact(text) !== text);
}
