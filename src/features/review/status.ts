import { countGuesses } from '../../facts/tables/facts';
import { countNotes } from '../../facts/tables/notes';
import { formatCount } from '../../lib/text/display';
import { countUnreadTurns } from '../../store/ranked-turns';
import type { Project } from '../../workspace/open';
import { readState } from '../../workspace/state';

// About one everyday prompt in eleven holds something lasting, so this many in a row with no note is unusual.
const LONG_SILENCE = 50;

/** One line by which a user can tell whether the agent is writing notes. */
export function describeNoteTaking(project: Project): string {
  const { asked, kept, refused, askedSinceLastNote } = countNotes(project.db);
  const [unread, guesses] = [countUnreadTurns(project.db), countGuesses(project.db)];
  const isOff = readState(project)?.notes === false;
  return [
    `${kept} kept and ${refused} refused, from ${formatCount(asked, 'prompt')}`,
    isOff && 'asking is off, and `forge init --notes` turns it on',
    !isOff && askedSinceLastNote >= LONG_SILENCE && `the agent has written none for ${askedSinceLastNote} prompts`,
    guesses > 0 && `${guesses} of the facts ${guesses === 1 ? 'is a guess' : 'are guesses'}`,
    unread > 0 && `/forge review has ${formatCount(unread, 'prompt')} to read`,
  ]
    .filter(Boolean)
    .join('; ');
}
