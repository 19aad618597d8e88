import { normaliseId } from '../../facts/find';
import { stampChange } from '../../facts/ids';
import { concealSecrets } from '../../facts/privacy/storable';
import {
  allWorklists,
  rewriteWorklist,
  type StoredWorklist,
  saveWorklist,
  worklistById,
} from '../../facts/tables/worklists';
import { Refusal } from '../../lib/errors';
import { stripControls, toOneLine } from '../../lib/text/controls';
import { shorten } from '../../lib/text/display';
import { shortId } from '../../lib/text/hash';
import { addMillisecond } from '../../store/clock';
import type { Database } from '../../store/database';
import type { Project } from '../../workspace/open';
import type { Draft } from './draft';
import type { Worklist, WorklistItem, WorklistSummary } from './shapes';
import { compareWithSeen, makeSubjectFinder } from './subjects';

// Longer than a fact's id, because nothing checks it for collisions.
const ID_LENGTH = 7;
const NAMED_IDS = 20;

/** With an `id` it replaces that list, and the items that stay keep their marks. */
export function putWorklist({ db }: Project, draft: Draft, id?: string): Worklist {
  return db.write(() => {
    const old = id === undefined ? undefined : requireWorklist(db, id);
    return writeList(db, old?.id ?? shortId(stampChange().change, ID_LENGTH), draft, old);
  });
}

/** The list's id comes from its content, so a link cannot replace another list, and opening it twice adds it once. */
export function importWorklist({ db }: Project, draft: Draft): Worklist {
  return db.write(() => {
    const id = shortId(JSON.stringify(draft), ID_LENGTH);
    const known = worklistById(db, id);
    return known ? updateList(db, { ...known, dismissedAt: undefined }) : writeList(db, id, draft);
  });
}

export function readWorklist({ db }: Project, id: string): Worklist {
  return describeList(db, requireWorklist(db, id));
}

/** Newest first. */
export function listWorklists({ db }: Project, includesDismissed: boolean): WorklistSummary[] {
  return allWorklists(db)
    .filter(({ dismissedAt }) => includesDismissed || !dismissedAt)
    .map((list) => summariseWorklist(describeList(db, list)));
}

export function summariseWorklist({ recipe: _, items: __, ...summary }: Worklist): WorklistSummary {
  return summary;
}

export function markItem({ db }: Project, listId: string, itemId: string, isHandled: boolean): Worklist {
  return db.write(() => {
    const list = requireWorklist(db, listId);
    const item = list.items.find(({ id }) => id === normaliseId(itemId));
    if (!item)
      throw new Refusal(
        `the list ${list.id} has no item ${quoteId(itemId)}`,
        `\`forge worklist show ${list.id}\` shows its items.`,
      );
    item.handledAt = isHandled ? (item.handledAt ?? new Date().toISOString()) : undefined;
    return updateList(db, list);
  });
}

export function clearMarks({ db }: Project, id: string): Worklist {
  return db.write(() => {
    const list = requireWorklist(db, id);
    return updateList(db, { ...list, items: list.items.map(({ handledAt: _, ...item }) => item) });
  });
}

/** Hides the list until it is written again. */
export function dismissWorklist({ db }: Project, id: string): Worklist {
  return db.write(() => updateList(db, { ...requireWorklist(db, id), dismissedAt: new Date().toISOString() }));
}

function writeList(db: Database, id: string, draft: Draft, old?: StoredWorklist): Worklist {
  const findSubject = makeSubjectFinder(db);
  const { title, recipe, items: ranked } = rewriteWorklist(draft, (words) => concealSecrets(db, stripControls(words)));
  const marks = new Map(old?.items.map((item) => [findSubject(item.id)?.id, item.handledAt]));
  const unknown: string[] = [];
  const items = ranked.flatMap((item) => {
    const subject = findSubject(normaliseId(item.id));
    if (!subject) unknown.push(item.id);
    return subject ? { ...item, id: subject.id, seen: subject.fields, handledAt: marks.get(subject.id) } : [];
  });
  if (unknown.length > 0) {
    const more = unknown.length > NAMED_IDS ? ` and ${unknown.length - NAMED_IDS} more` : '';
    throw new Refusal(
      `no task, fact or tension has the id ${unknown.slice(0, NAMED_IDS).map(quoteId).join(', ')}${more}, so the list was not saved`,
      '`forge list` and `forge tensions` show the ids.',
    );
  }
  const repeated = items.find((item, index) => items.findIndex((other) => other.id === item.id) < index);
  if (repeated) throw new Refusal(`${repeated.id} is in the list twice`, 'Give each item one rank.');
  const now = dateAfter(allWorklists(db)[0]?.writtenAt);
  return updateList(db, { id, title, recipe, writtenAt: now, updatedAt: now, items });
}

function updateList(db: Database, list: StoredWorklist): Worklist {
  saveWorklist(db, { ...list, updatedAt: dateAfter(list.updatedAt) });
  return describeList(db, list);
}

function describeList(
  db: Database,
  { id, title, recipe, writtenAt, dismissedAt, items: stored }: StoredWorklist,
): Worklist {
  const findSubject = makeSubjectFinder(db);
  const items = stored.map(({ seen, handledAt = null, ...item }, index): WorklistItem => {
    const subject = findSubject(item.id);
    const { kind = null, text = null } = subject ?? {};
    return { ...item, rank: index + 1, kind, text, ...compareWithSeen(seen, subject), handledAt };
  });
  const counts = {
    items: items.length,
    handled: items.filter(({ handledAt }) => handledAt).length,
    fresh: 0,
    changed: 0,
    gone: 0,
  };
  for (const { state } of items) counts[state]++;
  return { id, title, recipe, writtenAt, dismissedAt: dismissedAt ?? null, counts, items };
}

function requireWorklist(db: Database, id: string): StoredWorklist {
  const list = worklistById(db, normaliseId(id));
  if (list) return list;
  throw new Refusal(`no worklist has the id ${quoteId(id)}`, '`forge worklist list --all` shows them.');
}

/** Now, or just after `earlier` if the clock has not passed that. */
function dateAfter(earlier = ''): string {
  const now = new Date().toISOString();
  return now > earlier ? now : addMillisecond(earlier);
}

function quoteId(id: string): string {
  return `"${shorten(toOneLine(id), 40)}"`;
}
