// Turns changes in the shared files into events on their facts. Call these inside a write.

import { parsePosition } from '../../facts/compare/position';
import { isDisputedException } from '../../facts/compare/reconcile';
import { findRelation, isConflict } from '../../facts/compare/relation';
import { compareScopes } from '../../facts/compare/scope';
import { type Draft, FILE_CHANGE } from '../../facts/events';
import type { Fact, Severity } from '../../facts/facts';
import { createIdMaker, stampChange } from '../../facts/ids';
import { isPurgedWording } from '../../facts/privacy/purge-markers';
import { appendEvents, hasEvents, historyOf } from '../../facts/tables/events';
import { factById, findFactsAbout } from '../../facts/tables/facts';
import { sharedFacts } from '../../facts/tables/sharing';
import { tensionsOf } from '../../facts/tables/tensions';
import { WHOLE_ID } from '../../lib/text/hash';
import type { Database } from '../../store/database';
import { loadFactFileFormat } from './facts-folder';
import { type Content, digestContent, type SharedFact } from './shared-fact';

const MAX_RELATED_FACTS = 12;
const UNNAMED_AUTHOR = 'a teammate';

type FactFile = SharedFact & { path: string };

export function appendFileEvents(db: Database, drafts: Draft[]): void {
  const { change, at } = stampChange();
  appendEvents(db, FILE_CHANGE + change, at, drafts);
}

/** Marks a fact whose file is gone as removed. Returns false, and keeps the fact, if the user has said it too. */
export function applyFileRemoval(db: Database, { id }: Fact): boolean {
  if (historyOf(db, id).some(({ type }) => type === 'repeated')) return false;
  appendFileEvents(db, [{ type: 'removed', subject: id }]);
  return true;
}

export function applyFile(db: Database, file: FactFile, fact: Fact | undefined): 'added' | 'edited' | undefined {
  const drafts = fact ? planUpdate(db, fact, file) : planAddition(db, file);
  const [first] = drafts;
  if (!first) return undefined;
  appendFileEvents(db, drafts);
  const outcome = !fact || fact.removed ? 'added' : drafts.length > 1 ? 'edited' : undefined;
  const now = factById(db, first.subject);
  if (outcome && now?.status === 'active') appendFileEvents(db, planTensionChanges(db, now));
  return outcome;
}

/** Applies teammates' resolutions of tensions, and counts the facts superseded. A locked fact, or one with a file, stays. */
export function applyResolutions(db: Database, isMissing: (fact: Fact) => boolean): number {
  const shared = sharedFacts(db);
  const winners = shared.filter((fact) => fact.keptOver && fact.status === 'active' && !isMissing(fact));
  let changed = 0;
  for (const fact of shared) {
    const winner = winners.find(({ keptOver }) => includesFact(db, keptOver, fact));
    const hasLost = winner !== undefined && isMissing(fact) && fact.commitment !== 'locked';
    if (hasLost && fact.status === 'active') {
      appendFileEvents(db, [{ type: 'superseded', subject: fact.id, by: winner.id }]);
      changed++;
    } else if (fact.status === 'superseded' && !isMissing(fact)) {
      // The resolution was reverted, or this branch does not have it.
      const loss = historyOf(db, fact.id).findLast(({ type }) => type === 'superseded');
      if (loss?.change.startsWith(FILE_CHANGE)) appendFileEvents(db, [{ type: 'restored', subject: fact.id }]);
    }
    const settled = (fact.keptBeside ? tensionsOf(db, fact.id) : []).filter(
      ({ status, facts }) => status !== 'resolved' && facts.some((other) => includesFact(db, fact.keptBeside, other)),
    );
    const drafts = settled.map(({ id }): Draft => ({ type: 'resolved', subject: id }));
    appendFileEvents(db, drafts);
  }
  return changed;
}

function includesFact(db: Database, ids: string[] | undefined, fact: Fact): boolean {
  return ids?.some((id) => factById(db, id)?.id === fact.id) ?? false;
}

function planAddition(db: Database, { id: given, author = UNNAMED_AUTHOR, date, content, path }: FactFile): Draft[] {
  const now = new Date().toISOString();
  if (isPurgedWording(db, content.text)) return [];
  // Keeps the id in the file if it is free here, so that the whole team has the same id for the fact.
  const isFree = given && WHOLE_ID.test(given) && !hasEvents(db, given);
  const subject = isFree ? given : createIdMaker(db, path)();
  const at = date && date <= now ? `${date}T00:00:00.000Z` : now;
  const source = { sessionId: null, promptId: null, speaker: 'user', at, author } as const;
  return [
    { type: 'added', subject, source, statement: { ...fillReason(content), quote: content.text, confidence: 1 } },
    { type: 'shared', subject, file: path, digest: digestContent(content) },
    ...planStateChange(content, subject, 'pending'),
  ];
}

function planUpdate(db: Database, fact: Fact, { author, content, path }: FactFile): Draft[] {
  const { id: subject } = fact;
  const versions = historyOf(db, subject).flatMap((event) => (event.type === 'shared' ? event.digest : []));
  const [digest, last] = [digestContent(content), versions.at(-1)];
  const newAuthor = fact.source.author && author !== fact.source.author ? author : undefined;
  if (digest === last && fact.sharedIn === path && !fact.removed && !newAuthor) return [];
  if (fact.status === 'forgotten') return [];

  const own = loadFactFileFormat().digestAsSaved(fact);
  // Another branch's older version must not undo an edit that is not shared yet.
  const isOutdated = last !== undefined && own !== last && versions.includes(digest);
  const link: Draft = { type: 'shared', subject, file: path, digest: isOutdated ? last : digest, author: newAuthor };
  if (isOutdated || own === digest) return [link];
  const { text, ...fields } = fillReason(content);
  const amendment = {
    ...fields,
    appliesTo: fields.appliesTo ?? {},
    branch: fact.branch,
    ...(text !== fact.text && { text }),
  };
  const edit: Draft = { type: 'edited', subject, resets: 'kind', amendment };
  return [link, edit, ...planStateChange(content, subject, fact.state)];
}

/** A file omits a reason that its text states, so that editing the text cannot leave a stale one. This derives it again. */
function fillReason(content: Content): Content {
  return { ...content, reason: content.reason ?? parsePosition(content).reason };
}

function planStateChange({ state }: Content, subject: string, from: Fact['state']): Draft[] {
  return state && state !== from ? [{ type: 'moved', subject, state }] : [];
}

/** A teammate's fact never replaces another fact, so each conflict raises a tension. An edit may also resolve one. */
function planTensionChanges(db: Database, fact: Fact): Draft[] {
  const position = parsePosition(fact);
  const conflicts = (other: Fact) =>
    mayConflict(fact, other) &&
    (isConflict(findRelation(position, parsePosition(other), false)) ||
      isConflict(findRelation(parsePosition(other), position, false)));
  const known = tensionsOf(db, fact.id);
  const ended = known.filter(
    ({ status, facts }) => status === 'active' && !facts.some((other) => other.id !== fact.id && conflicts(other)),
  );
  const isKnown = ({ id }: Fact) => id === fact.id || known.some(({ facts }) => facts.some((one) => one.id === id));
  const rivals = findFactsAbout(db, fact.text, MAX_RELATED_FACTS).filter(
    (other) => other.source.speaker === 'user' && !isKnown(other) && conflicts(other),
  );
  const newId = createIdMaker(db, `tension ${fact.id}`);
  return [
    ...ended.map(({ id }): Draft => ({ type: 'resolved', subject: id })),
    ...rivals.map((other): Draft => {
      // Reminders take the first fact of a blocking tension for the locked one.
      const facts: [string, string] = fact.commitment === 'locked' ? [fact.id, other.id] : [other.id, fact.id];
      return { type: 'raised', subject: newId(), facts, severity: rateSeverity(fact, other) };
    }),
  ];
}

/** Two shared files for different places are meant to hold together. The user's own exception to one may not be. */
function mayConflict(shared: Fact, other: Fact): boolean {
  const overlap = compareScopes(shared, other);
  if (overlap === 'same' || overlap === 'apart') return overlap === 'same';
  return (
    !other.sharedIn &&
    (overlap === 'narrower' ? isDisputedException(shared, other) : isDisputedException(other, shared))
  );
}

function rateSeverity(shared: Fact, other: Fact): Severity {
  if ([shared, other].some(({ commitment }) => commitment === 'locked')) return 'blocking';
  return other.guess ? 'informational' : 'significant';
}
