import { stripControls } from '../../lib/text/controls';
import { shorten } from '../../lib/text/display';
import { listBranchesSince } from '../../store/session-branches';
import { makeBranchTest } from '../../workspace/branches';
import { branchAt } from '../../workspace/locate';
import type { Project } from '../../workspace/open';
import { readWorkOfSessions } from '../recall/work/read';
import { readPage } from './paging';
import type { Page, ShownBranch } from './shapes';

const BRANCHES_PER_PAGE = 10;
const QUOTED_CHARACTERS = 4000;
const MAX_FILES = 12;

/** Where the work stands on each branch that still exists: the one that is checked out, then the last active first. */
export function readBranchPage({ db, checkout }: Project, wantedOffset: number): Page<ShownBranch> {
  const [current, exists, now] = [branchAt(checkout), makeBranchTest(checkout), new Date().toISOString()];
  const names = [current, ...listBranchesSince(db, '').filter((name) => name !== current && exists(name))];
  const quote = (text: string | undefined) => text && shorten(stripControls(text), QUOTED_CHARACTERS);
  return readPage(names.length, wantedOffset, BRANCHES_PER_PAGE, ({ offset, limit }) =>
    names.slice(offset, offset + limit).map((name) => {
      const work = readWorkOfSessions(db, { current: name, exists }, now, () => true);
      return {
        name,
        isCurrent: name === current,
        work: work && {
          at: work.at,
          request: quote(work.request),
          report: quote(work.report),
          question: quote(work.question),
          plan: quote(work.plan?.text),
          files: work.files.slice(0, MAX_FILES),
        },
      };
    }),
  );
}
