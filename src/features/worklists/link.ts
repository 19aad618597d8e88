// A link carries a whole list in its fragment, which a browser sends to no server.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { Refusal } from '../../lib/errors';
import { DEFAULT_PAGE_PORT } from '../../workspace/page-port';
import { type Draft, parseDraft } from './draft';
import type { Worklist } from './shapes';

const MAX_LINK_CHARACTERS = 1_500_000;
const MAX_LIST_BYTES = 4_000_000;
const CURE = 'Copy the whole link that `forge worklist link <id>` prints.';

/** It holds the ranking and its notes, but no fact's text, no mark and no token. */
export function makeLink({ title, recipe, items }: Worklist): string {
  const ranked = items
    .filter(({ kind }) => kind !== null)
    .map(({ id, score, section, note, caveat }) => ({ id, score, section, note, caveat }));
  const packed = deflateRawSync(JSON.stringify({ title, recipe, items: ranked })).toString('base64url');
  return `http://127.0.0.1:${DEFAULT_PAGE_PORT}/#v1.${packed}`;
}

/** Takes a link or its fragment, also one that a mail program has wrapped or put in brackets. */
export function parseLink(link: string): Draft {
  if (link.length > MAX_LINK_CHARACTERS) throw new Refusal('that link is too long for a worklist', CURE);
  const [, version, packed = ''] = /(?:^[<"']?|#)v(\d{1,3})\.([\w-]*)/.exec(link.replace(/\s/g, '')) ?? [];
  if (!version) throw new Refusal('that is not the link of a worklist', CURE);
  if (version !== '1') throw new Refusal('that link was made by a newer Forge', 'Update Forge.');
  let list: unknown;
  try {
    list = JSON.parse(inflateRawSync(Buffer.from(packed, 'base64url'), { maxOutputLength: MAX_LIST_BYTES }).toString());
  } catch {
    throw new Refusal('that link is cut short, damaged or too large', CURE);
  }
  return parseDraft(list);
}
