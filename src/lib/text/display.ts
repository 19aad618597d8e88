/** At most `limit` characters, cut between words where there are any. */
export function shorten(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const space = text.lastIndexOf(' ', limit - 1);
  return `${takeStart(text, space > limit * 0.7 ? space : limit - 1)}…`;
}

/** The first `limit` code units, or fewer, so that no character is split: no emoji, flag or letter with its marks. */
export function takeStart(text: string, limit: number): string {
  return text.slice(0, findCharacterAround(text, limit).start);
}

/** The last `limit` code units, or fewer, so that no character is split. */
export function takeEnd(text: string, limit: number): string {
  return text.slice(findCharacterAround(text, Math.max(0, text.length - limit)).end);
}

let graphemes: Intl.Segmenter | undefined;

/** The character that a cut at `place` would split. If it would split none, both ends are `place`. */
function findCharacterAround(text: string, place: number): { start: number; end: number } {
  const between = { start: place, end: place };
  // The segmenter takes milliseconds to load, and below U+0300 nothing joins the character before it.
  if (place <= 0 || place >= text.length || text.charCodeAt(place) < 0x300) return between;
  graphemes ??= new Intl.Segmenter();
  const { index = place, segment = '' } = graphemes.segment(text).containing(place) ?? {};
  return index === place ? between : { start: index, end: index + segment.length };
}

export function formatCount(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function formatDay(isoTime: string): string {
  return isoTime.slice(0, 10);
}

export const DAY_MS = 86_400_000;

/** As in "3 hours ago". */
export function formatAge(isoTime: string, now: string): string {
  const minutes = Math.floor((Date.parse(now) - Date.parse(isoTime)) / 60_000);
  if (minutes < 1) return 'a moment ago';
  if (minutes < 120) return `${formatCount(minutes, 'minute')} ago`;
  const hours = Math.floor(minutes / 60);
  return `${hours < 48 ? formatCount(hours, 'hour') : formatCount(Math.floor(hours / 24), 'day')} ago`;
}

/** In this machine's time zone, as YYYY-MM-DD HH:MM. */
export function formatLocalTime(isoTime: string): string {
  const time = new Date(isoTime);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}

export function today(): string {
  return formatDay(formatLocalTime(new Date().toISOString()));
}

/** Whole days from a date to today, in this machine's time zone. */
export function daysSince(date: string): number {
  return Math.max(0, (Date.parse(today()) - Date.parse(date)) / DAY_MS);
}

export function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

const SLUG_CHARACTERS = 40;

/** Part of a file's name: whole words of plain letters and digits. Empty for text in another script. */
export function slugify(text: string): string {
  const plain = text.normalize('NFKD').replace(/['’]|[\u0300-\u036f]/g, '');
  const slug = (plain.toLowerCase().match(/[a-z0-9]+/g) ?? []).join('-');
  return slug.length > SLUG_CHARACTERS ? slug.slice(0, SLUG_CHARACTERS + 1).replace(/-[^-]*$|.$/, '') : slug;
}
