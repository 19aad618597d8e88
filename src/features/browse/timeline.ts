import { factById } from '../../facts/tables/facts';
import { toOneLine } from '../../lib/text/controls';
import { shorten } from '../../lib/text/display';
import type { Database } from '../../store/database';
import type { Project } from '../../workspace/open';
import { type Compaction, listCompactions } from '../compactions/compactions';
import { readPage } from './paging';
import { countSessions, listLatestSessions, summariseSession } from './queries';
import type { Page, ShownCompaction, ShownSession } from './shapes';

const SESSIONS_PER_PAGE = 10;
const MAX_DROPPED_SHOWN = 50;
const LINE_CHARACTERS = 200;

export function readTimelinePage(project: Project, offset: number): Page<ShownSession> {
  const { db } = project;
  return readPage(countSessions(db), offset, SESSIONS_PER_PAGE, (range) =>
    listLatestSessions(db, range).map((session) => {
      const { opening, ...counts } = summariseSession(db, session.id);
      const shown = listCompactions(project, session.id).map((compaction) => toShownCompaction(db, compaction));
      return { ...session, ...counts, opening: opening && toShortLine(opening), compactions: shown };
    }),
  );
}

function toShownCompaction(
  db: Database,
  { at, live, summarised, kept, dropped, restored }: Compaction,
): ShownCompaction {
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
  const first = marked.slice(0, MAX_DROPPED_SHOWN).map((fact) => {
    // Unlike a command's output, the page reaches no model, so it may show a forgotten fact's words.
    const now = factById(db, fact.id);
    const isForgotten = now?.status === 'forgotten';
    return { ...fact, text: toShortLine(isForgotten ? now.text : fact.text), isForgotten };
  });
  return { at, live, summarised, counts, dropped: first };
}

function toShortLine(text: string): string {
  return shorten(toOneLine(text), LINE_CHARACTERS);
}
