import type { Fact } from '../../../facts/facts';
import { toOneLine } from '../../../lib/text/controls';
import { formatDay, shorten } from '../../../lib/text/display';
import type { Session } from '../../../store/turn';

export interface SessionState extends Session {
  /** It is the session that the brief is for, not the one before it. */
  isOwn: boolean;
  request: string | undefined;
  plan: string | undefined;
  /** Newest first. */
  files: string[];
}

const MAX_FILES = 12;
const MAX_IDS = 5;

export function formatSessionHeading({ isOwn, lastAt, branch }: SessionState, readersBranch: string | null): string {
  if (isOwn) return 'Where this session stood';
  const elsewhere = branch && branch !== readersBranch ? `, on branch ${shorten(toOneLine(branch), 60)}` : '';
  return `Where the last session stopped (${formatDay(lastAt)}${elsewhere})`;
}

/** The latest of the prompts, which are newest first. "Yes" or "continue" comes with the request that it follows. */
export function describeCurrentRequest([latest, ...earlier]: string[]): string | undefined {
  const substantial = latest && latest.length < 16 ? earlier.find((request) => request.length >= 16) : undefined;
  return substantial ? `${shorten(substantial, 300)}" and then "${latest}` : latest;
}

export function formatSessionLines({ request, plan, files }: SessionState): string[] {
  const more = files.length > MAX_FILES ? ` and ${files.length - MAX_FILES} more` : '';
  return [
    request && `- Last request: "${shorten(toOneLine(request), 400)}"`,
    plan && `- Approved plan: "${shorten(toOneLine(plan.replace(/^#+ (.*)/gm, '$1:')), 400)}"`,
    files.length > 0 && `- Files edited: ${shorten(toOneLine(files.slice(0, MAX_FILES).join(', ')), 500)}${more}.`,
  ].filter((line) => typeof line === 'string');
}

/** Lists changes by id only, so that the model cannot mistake a replaced text for a current one. */
export function formatChangeLines(changed: Fact[], since: string): string[] {
  const own = changed.filter(({ source }) => source.speaker === 'user');
  const groups = {
    New: own.filter(({ status, source }) => status === 'active' && source.at >= since),
    'Confirmed or edited': own.filter(({ status, source }) => status === 'active' && source.at < since),
    Replaced: own.filter(({ status }) => status === 'superseded'),
    Settled: own.filter(({ status, kind }) => status === 'resolved' && kind !== 'task'),
  };
  return Object.entries(groups).flatMap(([label, facts]) => {
    const ids = facts.slice(0, MAX_IDS).map(({ id, supersededBy }) => (supersededBy ? `${id} by ${supersededBy}` : id));
    return facts.length > 0 ? `- ${label}: ${ids.join(', ')}${facts.length > MAX_IDS ? ' and more' : ''}` : [];
  });
}
