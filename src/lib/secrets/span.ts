export const REDACTED = '[redacted]';

/** What redaction took out of a text. It is never written anywhere. */
export interface Removed {
  secrets: string[];
  privateTexts: string[];
}

/** A stretch of a text, from `start` up to but not including `end`. */
export interface Span {
  start: number;
  end: number;
}

/** Sorts the spans, and merges those that touch or overlap. */
export function mergeSpans(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  return merged;
}

export function replaceSpans(text: string, spans: Span[], replacement: string): string {
  let kept = '';
  let from = 0;
  for (const { start, end } of mergeSpans(spans)) {
    kept += text.slice(from, start) + replacement;
    from = end;
  }
  return kept + text.slice(from);
}

/** Up to `length` characters before `index`, on the same line. */
export function readLineBefore(text: string, index: number, length: number): string {
  const before = text.slice(Math.max(0, index - length), index);
  return before.slice(before.lastIndexOf('\n') + 1);
}
