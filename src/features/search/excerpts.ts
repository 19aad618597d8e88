import { parseQuery } from '../../lib/search/query';
import { cutExcerpt, makeTopicFinder } from '../../lib/search/snippet';

/** At most `limit` characters: around the place that has most of the words of `subject`, or else from one side. */
export function excerptAbout(text: string, subject: string, limit: number, side: 'start' | 'end'): string {
  if (text.length <= limit) return text;
  const { topics } = parseQuery(subject.replace(/["`“”]/g, ''));
  const place = makeTopicFinder(topics)(text) ?? (side === 'start' ? 0 : text.length);
  return cutExcerpt(text, place, limit, Math.floor(limit / 3));
}
