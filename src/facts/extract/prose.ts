import { takeEnd } from '../../lib/text/display';
import { ID_PATTERN } from '../../lib/text/hash';
import { precompile } from '../../lib/text/patterns';
import { BRIEF_FOOTER, BRIEF_TITLE } from './brief-marks';

/** A sentence that the user wrote, as opposed to pasted. */
export interface Span {
  start: number;
  end: number;
  /** The index of its line of prose. Sentences on one line have the same index. */
  line: number;
  /** Its number or letter, if it is in a list; '-' for a bullet. */
  item: string | undefined;
  /** The line that introduces its list. */
  heading: string | undefined;
}

const MAX_SENTENCE_CHARACTERS = 600;
// After this many sentences, the middle of a long text is skipped and only its tail is read.
const ENOUGH_SENTENCES = 200;
const TAIL_CHARACTERS = 4000;
const MAX_LINE_SAMPLE = 300;

const LIST_MARKER =
  /^\s{0,12}(?:(->|[•・]|[-*](?=[ A-Za-z]))\s*|\(?(\d{1,2}|[A-Ha-h])[.):]\s+|(\d{1,2}) ?- +)(?:\[[ x]\] )?/;
const MACHINE_OPENINGS = [
  // Quotation, prompts, comments and brackets
  /[>|│⎿●➜❯✓✗✖×{}\]+%]|[#$](?!\d)|\[(?!Image|@|[^\]]{1,80}\]\()|\/[/*]|[\w.-]{1,40}@[\w.-]{1,40}[ :]/,
  // Timestamps and stack frames
  /\d{4}-\d\d-\d\d[T ]\d|\d\d:\d\d:\d\d|at \S+ ?\(|at \S+:\d|File "|Traceback|\S{1,200}:\d+:/,
  // Errors and log levels
  /[\w.]{0,60}(?:Error|Exception|Warning)\b[\w[\] ]{0,12}:|(?:error|warning|warn|fatal|panic|hint|help)(?:\[\w+\])?:/,
  /(?:ERROR|WARN|WARNING|INFO|DEBUG|FAIL|FAILED|FATAL)\b|npm (?:ERR|WARN|warn|error)/,
  // A note of the agent's, pasted back
  /(?:[-*] )?\**Noted \(/,
  // Data and mail
  /"[^"]{1,60}":|[A-Z_]{3,60}=|(?:Subject|From|To|Cc): |Dear [\w .]{1,40},$/,
];
const MACHINE_LINE = new RegExp(`^\\s{0,40}(?:${MACHINE_OPENINGS.map(({ source }) => source).join('|')})`);
const CODE_LINE =
  /[;{}]\s{0,9}(?:$|\/\/)|^\s{0,40}(?:import|export|const|def|func|fn|class|return) \S{1,60} ?(?:from|[=({:])/;
const PASTE_NOUN =
  /\b(?:e-?mail|message|log|logs|output|error|trace|docs?|documentation|readme|article|post|thread|comment|comments|review|reply|response|ticket|issue|text|snippet|transcript|guide|changelog|paragraph|says?|said|wrote|sent|posted|pasted?|got|getting|summari[sz]e|translate|proofread)\b[^:.]{0,40}:\s{0,9}$/i;
const OWN_RULES_HEADING = /\b(?:rules?|my|our)\b[^.]{0,30}$|\b(?:must|always|never|should)\b/i;
const OWN_OUTPUT = new RegExp(`\\[${ID_PATTERN}\\]\\s{0,9}$`);
const SENTENCE_END = /[.!?]{1,9}["”’)]?\s+(?=\S)|[。！？\u3000]+/g;
const ABBREVIATION = /(?:\b(?:e\.g|i\.e|vs|etc|approx|incl|z\.B)|^\d{1,2})$/i;

/** The user's own sentences: no code, logs, quotations, pasted blocks or Forge's own output. */
export function findProse(text: string, readsAll = false): Span[] {
  const spans: Span[] = [];
  let closer: string | undefined;
  let heading: string | undefined;
  let paste: 'announced' | 'prose' | undefined;
  let count = 0;
  let paragraph: { start: number; end: number; item: string | undefined } | undefined;
  const flush = () => {
    if (paragraph)
      for (const span of splitSentences(text, paragraph.start, paragraph.end))
        spans.push({ ...span, line: count, item: paragraph.item, heading });
    count++;
    paragraph = undefined;
  };

  for (let start = 0, stop = 0; start < text.length; start = stop + 1) {
    stop = text.indexOf('\n', start);
    if (stop < 0) stop = text.length;
    stop = findInlineItemEnd(text, start, stop) ?? stop;
    let line = text.slice(start, stop).trimEnd();
    if (closer) {
      if (line.includes(closer)) closer = undefined;
      continue;
    }
    const block = findBlockOpening(line);
    if (block) {
      closer = line.includes(block.closer, block.at + 3) ? undefined : block.closer;
      line = line.slice(0, block.at).trimEnd();
    }
    if (!readsAll && spans.length > ENOUGH_SENTENCES && text.length - stop > TAIL_CHARACTERS) continue;
    const sample = line.slice(0, MAX_LINE_SAMPLE);
    const title = /^#{1,4} (.{1,60})$/.exec(sample)?.[1];
    if (line === '' || paste === 'prose' || isMachineLine(sample) || OWN_OUTPUT.test(line.slice(-20))) {
      flush();
      // The announced paste is a block or machine output with a clear end, so the user's words resume after it.
      if (paste === 'announced' && (line !== '' || block))
        paste = /^(?:Subject|From|Dear)/.test(line) ? 'prose' : undefined;
      if (title) heading = `${title}:`;
      continue;
    }
    if (paste) {
      paste = 'prose';
      continue;
    }

    const marker = LIST_MARKER.exec(sample) ?? (start === 0 ? /^\/[\w:-]+(?:\s+|$)/.exec(sample) : null);
    const item = marker?.[2] ?? marker?.[3] ?? (marker?.[1] && '-');
    const continues =
      paragraph &&
      !marker &&
      paragraph.end - paragraph.start > 60 &&
      /^\s{0,8}[a-z]/.test(sample) &&
      /[a-z,]/.test(text.charAt(paragraph.end - 1));
    if (continues && paragraph) paragraph.end = start + line.length;
    else {
      flush();
      if (!item) heading = undefined;
      paragraph = { start: start + (marker?.[0].length ?? 0), end: start + line.length, item };
    }
    if (line.endsWith(':') && !block) {
      flush();
      heading = takeEnd(line, 80);
      if (PASTE_NOUN.test(heading) && !OWN_RULES_HEADING.test(heading)) paste = 'announced';
    }
  }
  flush();
  return spans;
}

/** Where a fenced, tagged or pasted block opens in a line, and what closes it. */
function findBlockOpening(line: string): { at: number; closer: string } | undefined {
  if (line.startsWith(BRIEF_TITLE)) return { at: 0, closer: BRIEF_FOOTER };
  const opening = /```|~~~|"""|<(pasted_content)\b|^\s{0,8}<([a-z][\w-]{1,40})[ >]/.exec(line);
  if (!opening) return undefined;
  const tag = opening[1] ?? opening[2];
  return line.endsWith('/>') && tag
    ? { at: opening.index, closer: '/>' }
    : { at: opening.index, closer: tag ? `</${tag}` : opening[0] };
}

function isMachineLine(line: string): boolean {
  if (precompile(MACHINE_LINE).test(line)) return true;
  const bare = line.replace(/`[^`]*`|https?:\S+/g, 'x');
  const symbols = bare.replace(/[^{}[\]()<>=;|\\_$&^~─━═]/g, '').length;
  return (
    (symbols > 0 && CODE_LINE.test(bare) && /[=({]/.test(bare)) ||
    symbols > 3 + bare.length * 0.1 ||
    /\S {4,}\S.* {4,}\S/.test(bare)
  );
}

function splitSentences(text: string, from: number, to: number): { start: number; end: number }[] {
  const line = text.slice(from, to);
  // A full stop inside quotation marks does not end the user's sentence.
  const masked = line.replace(
    /["“][^"“”]{1,400}["”]|`[^`]{1,200}`/g,
    (quoted) => `${'x'.repeat(quoted.length - 2)}${/[.!?]/.test(quoted.at(-2) ?? '') ? '."' : 'xx'}`,
  );
  const spans: { start: number; end: number }[] = [];
  let start = 0;
  const cut = (end: number) => {
    while (start < end) {
      const space =
        end - start > MAX_SENTENCE_CHARACTERS
          ? line.slice(start, start + MAX_SENTENCE_CHARACTERS).lastIndexOf(' ')
          : -1;
      const stop = space > MAX_SENTENCE_CHARACTERS / 2 ? start + space : Math.min(end, start + MAX_SENTENCE_CHARACTERS);
      const piece = line.slice(start, stop);
      const lead = piece.length - piece.trimStart().length;
      if (lead < piece.length) spans.push({ start: from + start + lead, end: from + start + piece.trimEnd().length });
      start = stop;
    }
  };
  for (const match of masked.matchAll(SENTENCE_END)) {
    if (!ABBREVIATION.test(line.slice(Math.max(start, match.index - 8), match.index)))
      cut(match.index + match[0].length);
  }
  cut(line.length);
  return spans;
}

/** Finds where the first item ends in a line that holds several, such as "1) no 2) yes". */
function findInlineItemEnd(text: string, start: number, stop: number): number | undefined {
  const [, number, bracket] = /^(\d)([.):]| -) /.exec(text.slice(start, start + 4)) ?? [];
  const at = number
    ? text.slice(start, Math.min(stop, start + MAX_LINE_SAMPLE)).indexOf(` ${Number(number) + 1}${bracket} `)
    : -1;
  return at > 0 ? start + at : undefined;
}
