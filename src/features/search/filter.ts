import { isDate } from '../../facts/extract/due-date';
import { type Filter, isBranchInMemory } from '../../facts/tables/match-filter';
import { Refusal } from '../../lib/errors';
import { toOneLine } from '../../lib/text/controls';
import { DAY_MS, shorten } from '../../lib/text/display';
import { askGit, branchAt } from '../../workspace/git';
import type { Project } from '../../workspace/open';

const DATE_AND_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/;
const AGE = /^(\d{1,4}) ?(h|hours?|d|days?|w|weeks?)(?: ago)?$/i;
const UNIT_MS: Record<string, number> = { h: DAY_MS / 24, d: DAY_MS, w: 7 * DAY_MS };

/** Checks a date and a branch as the user typed them. */
export function parseFilter(project: Project, { since, branch }: Filter): Filter {
  return {
    since: since === undefined ? undefined : parseSince(since),
    branch: branch === undefined ? undefined : requireKnownBranch(project, branch),
  };
}

/** Returns an ISO time. A day starts at midnight in this machine's time zone. */
export function parseSince(given: string): string {
  const time = readTime(given.trim());
  if (!Number.isNaN(time)) return new Date(time).toISOString();
  throw new Refusal(
    `"${shorten(toOneLine(given), 60)}" is not a date`,
    'Give a real date as YYYY-MM-DD, or today, yesterday, or an age such as 12h, 3d or 2w.',
  );
}

function readTime(text: string): number {
  const daysAgo = ['today', 'yesterday'].indexOf(text.toLowerCase());
  const now = new Date();
  if (daysAgo >= 0) return new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo).getTime();
  const [, count, unit] = AGE.exec(text) ?? [];
  if (unit) return now.getTime() - Number(count) * (UNIT_MS[unit.charAt(0).toLowerCase()] ?? 0);
  const [, date = '', time = '00:00', zone = ''] = DATE_AND_TIME.exec(text) ?? [];
  return isDate(date) ? Date.parse(`${date}T${time}${zone}`) : Number.NaN;
}

/** A branch that git has deleted still counts while the memory knows it. */
function requireKnownBranch({ db, checkout }: Project, given: string): string {
  const name = given.trim().replace(/^refs\/heads\//, '');
  const isInGit = () =>
    !name.includes('\0') && askGit(checkout, 'show-ref', '--verify', `refs/heads/${name}`) !== undefined;
  if (name && (name === branchAt(checkout) || isBranchInMemory(db, name) || isInGit())) return name;
  throw new Refusal(
    `neither git nor the memory knows a branch "${shorten(toOneLine(name), 100)}"`,
    '`git branch` shows the names.',
  );
}
