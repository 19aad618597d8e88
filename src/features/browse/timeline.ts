import { shorten, toOneLine } from '../../lib/text/display';
import type { Project } from '../../workspace/open';
import { type Compaction, listCompactions } from '../compactions/compactions';
import { pageOf } from './paging';
import { countSessions, latestSessions, sessionOutline } from './queries';
import type { Page, ShownCompaction, ShownSession } from './shapes';

const SESSIONS_PER_PAGE = 10;
const DROPPED_SHOWN = 50;
const LINE_CHARACTERS = 200;

export function readTimelinePage(project: Project, offset: number): Page<ShownSession> {
  const { db } = project;
  return pageOf(countSessions(db), offset, SESSIONS_PER_PAGE, (range) =>
    latestSessions(db, range).map((session) => {
      const { opening, ...counts } = sessionOutline(db, session.id);
      const shown = listCompactions(project, session.id).map(shownCompaction);
      return { ...session, ...counts, opening: opening && line(opening), compactions: shown };
    }),
  );
}

function shownCompaction({ at, live, summarised, kept, dropped, restored }: Compaction): ShownCompaction {
  const restoredIds = new Set(restored.map(({ id }) => id));
  const marked = dropped
    .map((fact) => ({ ...fact, restored: restoredIds.has(fact.id) }))
    .sort((a, b) => Number(a.restored) - Number(b.restored));
  const counts = {
    kept: kept.length,
    dropped: dropped.length,
    droppedAndRestored: marked.filter((fact) => fact.restored).length,
    restored: restored.length,
  };
  const first = marked.slice(0, DROPPED_SHOWN).map((fact) => ({ ...fact, text: line(fact.text) }));
  return { at, live, summarised, counts, dropped: first };
}

function line(text: string): string {
  return shorten(toOneLine(text), LINE_CHARACTERS);
}
