import { takeStart } from '../../../lib/text/display';

// Lays a brief out in parts, one for each hook. The parts reach the model in any order, so each stands alone.

export interface Section {
  /** A part that goes on with the section repeats this. */
  heading: string;
  lines: string[];
  /** Its lines are numbered quotations, which may be broken between two parts. */
  canSplit?: boolean;
}

// A shorter start of a quotation is not worth breaking it for.
const MIN_PIECE_CHARACTERS = 300;
const CONTINUATION_MARK = '" (goes on in the next part)';

export function formatHeading(heading: string): string {
  return `\n\n## ${heading}`;
}

/**
 * The body of each part. `room` is for all but the first, which has `firstRoom`.
 * A quotation is broken only if it is longer than a part, or if `breaksFreely`.
 */
export function splitIntoParts(sections: Section[], firstRoom: number, room: number, breaksFreely: boolean): string[] {
  const bodies: string[] = [];
  let body = '';
  for (const { heading, lines, canSplit } of sections) {
    let opening = formatHeading(heading);
    const pending = [...lines];
    for (let line = pending.shift(); line !== undefined; line = pending.shift()) {
      const left = (bodies.length === 0 ? firstRoom : room) - body.length - opening.length - 1;
      const mustBreak = canSplit && (breaksFreely || line.length > room - formatHeading(heading).length - 1);
      if (line.length <= left || (body === '' && !(mustBreak && left >= MIN_PIECE_CHARACTERS) && bodies.length > 0)) {
        body += `${opening}\n${line}`;
        opening = '';
        continue;
      }
      const [start, rest] = mustBreak && left >= MIN_PIECE_CHARACTERS ? breakQuotation(line, left) : ['', line];
      bodies.push(start ? `${body}${opening}\n${start}` : body);
      body = '';
      opening = formatHeading(heading);
      pending.unshift(rest);
    }
  }
  return [...bodies, body];
}

/** Breaks `12. "…"` after a sentence if it can, else between words, else between characters. */
function breakQuotation(line: string, room: number): [start: string, rest: string] {
  const head = takeStart(line, room - CONTINUATION_MARK.length);
  const breaks = [head.lastIndexOf('. ') + 1, head.lastIndexOf(' ')];
  const end = breaks.find((at) => at > head.length - MIN_PIECE_CHARACTERS / 2) ?? head.length;
  return [
    line.slice(0, end) + CONTINUATION_MARK,
    `${Number.parseInt(line, 10)}. (continued) "${line.slice(end).trimStart()}`,
  ];
}
