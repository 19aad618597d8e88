import { wouldReplaceLocked } from '../../facts/compare/scope';
import { type Fact, SEVERITIES } from '../../facts/facts';
import { isOverdue, listFactDetails } from '../../facts/format';
import { globalFactById, globalPlace } from '../../facts/global';
import { readOtherStore } from '../../facts/other-store';
import { countGuesses, factById } from '../../facts/tables/facts';
import { toOneLine } from '../../lib/text/controls';
import { today } from '../../lib/text/display';
import { ID_PATTERN } from '../../lib/text/hash';
import { branchAt } from '../../workspace/locate';
import { databaseFile, nameOf, type Project } from '../../workspace/open';
import type { Occasion } from '../recall/brief/brief';
import { briefLimitOf, previewBrief } from '../recall/recall';
import { readPage } from './paging';
import { countActiveTensions, countFacts, countSessions, readRevision } from './queries';
import { readTensions } from './read';
import { listRefusedNotes } from './refused-notes';
import type { Overview, Page, ShownBrief, ShownFact, ShownTension } from './shapes';

const TENSIONS_PER_PAGE = 20;
// A brief gives a fact's id in brackets of either kind, and a tension's after that word.
const ID_IN_BRIEF = new RegExp(`(?<=[[(])${ID_PATTERN}(?=[\\])])|(?<=^- (Tension) )${ID_PATTERN}`, 'gm');

export function readOverview(project: Project): Overview {
  const { db } = project;
  const branch = branchAt(project.checkout);
  const global = readOtherStore(databaseFile(globalPlace()), (store) => ({
    facts: countFacts(store),
    revision: readRevision(store),
  }));
  const counts = {
    facts: countFacts(db) + (global?.facts ?? 0),
    tensions: countActiveTensions(db),
    tasks: countFacts(db, 'task'),
    timeline: countSessions(db),
    guesses: countGuesses(db),
    notes: listRefusedNotes(db).length,
  };
  const revision = [readRevision(db), global?.revision, counts.notes, branch, today()].join(' ');
  return { name: toOneLine(nameOf(project)), branch, revision, counts };
}

export function readShownBrief(project: Project, occasion: Occasion): ShownBrief {
  const { text, parts, shown, leftOut } = previewBrief(project, occasion);
  const subjects: ShownBrief['subjects'] = {};
  for (const [id, tension] of text.matchAll(ID_IN_BRIEF)) {
    if (tension) subjects[id] = 'tension';
    else if (factById(project.db, id) ?? globalFactById(id)) subjects[id] = 'fact';
  }
  const limit = briefLimitOf(project, occasion);
  return { parts: parts.filter(Boolean), characters: text.length, subjects, shown, leftOut, limit };
}

export function toShownFact(fact: Fact): ShownFact {
  const [text, quote] = [toOneLine(fact.text), toOneLine(fact.quote)];
  return { ...fact, text, quote, labels: listFactDetails(fact, null), isOverdue: isOverdue(fact) };
}

/** Unacknowledged tensions come first, then by severity, then newest first. With `id`, that one alone, even if resolved. */
export function readTensionPage(project: Project, wanted: { offset: number; id?: string }): Page<ShownTension> {
  const open = readTensions(project, wanted.id !== undefined)
    .filter(({ id }) => id === (wanted.id ?? id))
    .reverse()
    .sort(
      (a, b) =>
        Number(a.status !== 'active') - Number(b.status !== 'active') ||
        SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity),
    );
  return readPage(open.length, wanted.offset, TENSIONS_PER_PAGE, ({ offset, limit }) =>
    open
      .slice(offset, offset + limit)
      .map((tension) => ({ ...tension, facts: tension.facts.map((fact) => toSide(fact, tension.facts)) })),
  );
}

function toSide(fact: Fact, pair: Fact[]): ShownTension['facts'][number] {
  return { ...toShownFact(fact), replacesLocked: pair.some((other) => wouldReplaceLocked(fact, other)) };
}
