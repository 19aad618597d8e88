// Finds signs that Forge no longer understands a client, although every hook succeeds.
import { findTranscript } from '../../hosts/hosts';
import { Refusal } from '../../lib/errors';
import { toOneLine } from '../../lib/text/controls';
import { DAY_MS, formatLocalTime, shorten } from '../../lib/text/display';
import { countSessionTurns, type SessionTurnCounts } from '../../store/session-turns';
import { bookmarkOf, listSessionsSince } from '../../store/sessions';
import type { Project } from '../../workspace/open';
import { readUnknownInput } from '../capture/unknown-input';

const CHECKED_SESSIONS = 8;
// A few prompts may be interrupted or blocked, and a few replies may answer a program.
const TELLING_TURNS = 5;
const CURE =
  'If the agent was working as usual, update Forge, run `forge init` for that agent, and then `forge import`. This check looks back one day.';

export function checkHookInput(project: Project): string {
  const { db } = project;
  const unknown = readUnknownInput(project);
  const since = new Date(Date.now() - DAY_MS).toISOString();
  for (const { id } of listSessionsSince(db, since, 'hooks').slice(0, CHECKED_SESSIONS)) {
    const { offset } = bookmarkOf(db, id);
    // After a repair, a transcript is still to be read again.
    if (offset === 0 && findTranscript(id)) continue;
    const problem = findGap(countSessionTurns(db, id), offset > 0, unknown !== undefined);
    if (problem) throw new Refusal(`in session ${shorten(toOneLine(id), 40)}, ${problem}`, CURE);
  }
  return unknown ? `${formatLocalTime(unknown.at)}: ${unknown.what}` : 'all understood';
}

function findGap({ prompts, replies, sighted }: SessionTurnCounts, hasTranscript: boolean, metUnknown: boolean) {
  // If the transcript is understood and has no reply, then there was none.
  const mayMissReplies = sighted === 0 || metUnknown;
  if (prompts >= TELLING_TURNS && replies === 0 && mayMissReplies) return `${prompts} prompts arrived, but no reply`;
  if (replies >= TELLING_TURNS && prompts === 0) return `${replies} replies arrived, but no prompt`;
  if (replies >= TELLING_TURNS && hasTranscript && sighted === 0)
    return 'Forge recognised none of the turns in the transcript';
  return undefined;
}
