const WEEKDAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];
const MONTHS = 'january february march april may june july august september october november december'.split(' ');

const MONTH = `(?:${MONTHS.flatMap((name) => [name, name.slice(0, 3)]).join('|')}|sept)`;
const DAY = '\\d{1,2}(?:st|nd|rd|th)?';
const DATE = `\\d{4}-\\d\\d-\\d\\d|${WEEKDAYS.join('|')}|(?:${DAY} (?:of )?${MONTH}|${MONTH}\\.? (?:the )?${DAY})(?:,? \\d{4})?`;
// Before a noun a date only describes: "the Monday report", "tomorrow's agenda".
const DATE_ENDS =
  '(?=$|[,;:!?)]|\\.(?!\\w)| (?:[-–—(]|(?:at|so|and|or|but|if|because|since|for|to|with|before|after|when|please|morning|afternoon|evening|night|noon|eod|latest|we|i)\\b))';
const DEADLINE = `\\b(?:(due(?: on| by)?|deadline(?: is)?|by|before|on|until):? (?:the |this |next )?(${DATE})|(day after )?tomorrow)${DATE_ENDS}`;
// After these words a date is part of what the task is about: "rows created before 3 May", "the job that fails on Monday".
const IS_FILTER = /\b(?:created|added|made|written|dated|placed|modified|logged|issued|opened|not) $/;
const DESCRIBES =
  /\b(?:that|which|why|when|fails?|failing|breaks?|crash\w*|outage|incident|bug|error)\b[^,;:]*$|(?:[a-z]{2}[^e]ed|not|from|every) $/;

/** The deadline in a text, as YYYY-MM-DD in the user's time zone. "Tomorrow" and weekdays count from `saidAt`. */
export function parseDueDate(text: string, saidAt: string): string | undefined {
  const lower = text.toLowerCase().replace(/`[^`]*`|"[^"]*"|“[^”]*”/g, 'it');
  const said = new Date(saidAt);
  const inDays = (days: number) => formatDate(said.getFullYear(), said.getMonth(), said.getDate() + days);
  for (const { 1: lead, 2: date, 3: dayAfter, index } of lower.matchAll(new RegExp(DEADLINE, 'g'))) {
    const before = lower.slice(0, index);
    if (!date) {
      if (!/\b(?:not|about|of|from) $/.test(before)) return inDays(dayAfter ? 2 : 1);
    } else if (!(lead === 'on' ? DESCRIBES : lead === 'before' ? IS_FILTER : /\bnot $/).test(before)) {
      const due = resolveDate(date, said, inDays);
      if (due && (due >= inDays(0) || lead?.startsWith('d'))) return due;
    }
  }
  return /^tomorrow[, ]/.test(lower) ? inDays(1) : undefined;
}

function resolveDate(words: string, said: Date, inDays: (days: number) => string): string | undefined {
  if (words.includes('-')) return isDate(words) ? words : undefined;
  const weekday = WEEKDAYS.indexOf(words);
  if (weekday >= 0) return inDays((weekday - said.getDay() + 7) % 7 || 7);
  const month = MONTHS.findIndex((name) => words.includes(name.slice(0, 3)));
  const [day = 0, year] = words.match(/\d+/g)?.map(Number) ?? [];
  const isPast = formatDate(said.getFullYear(), month, day) < inDays(0);
  const date = formatDate(year ?? said.getFullYear() + Number(isPast), month, day);
  return Number(date.slice(-2)) === day ? date : undefined;
}

export function isDate(text: string): boolean {
  const [year = 0, month = 0, date = 0] = text.split('-').map(Number);
  return /^\d{4}-\d\d-\d\d$/.test(text) && formatDate(year, month - 1, date) === text;
}

function formatDate(year: number, month: number, date: number): string {
  return new Date(Date.UTC(year, month, date)).toISOString().slice(0, 10);
}
