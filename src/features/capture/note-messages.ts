// Asks the agent for notes, and tells it and the user what came of them.
import { normalisePath } from '../../facts/extract/limits';
import type { ClaimedScope } from '../../facts/notes/label';
import { FULL_REQUEST, PROMPT_REQUEST } from '../../facts/notes/request';
import { factById } from '../../facts/tables/facts';
import { markRead, type ScopedNote, takeUntoldNotes } from '../../facts/tables/notes';
import { markSeen } from '../../facts/tables/shown';
import { toOneLine } from '../../lib/text/controls';
import { shorten } from '../../lib/text/display';
import { quoteForShell } from '../../lib/text/shell';
import type { Database } from '../../store/database';
import type { Turn } from '../../store/turn';
import { countPrompts } from '../../store/turns';
import type { Project } from '../../workspace/open';
import { readState } from '../../workspace/state';

const MAX_RECEIPTS = 20;
const MAX_SHOWN_REFUSALS = 3;
const RECEIPT_CHARACTERS = 50;

/** A script reads the reply to a headless run's first prompt, so such a run is asked only from its second on. */
export function mayAskForNotes(project: Project, sessionId: string, isHeadless: boolean): boolean {
  return readState(project)?.notes !== false && (!isHeadless || countPrompts(project.db, sessionId, 2) === 2);
}

/** The request for notes that goes with this prompt, if any. Call inside the write that stored the prompt. */
export function requestNotes(
  project: Project,
  { key, sessionId, text }: Turn,
  isHeadless: boolean,
): string | undefined {
  if (!sessionId || /^\/forge\b/.test(text) || !mayAskForNotes(project, sessionId, isHeadless)) return undefined;
  markRead(project.db, { turnKey: key, how: 'asked' });
  // A headless run's brief has no request, so its first one is the full text.
  const isFirstRequest = isHeadless && countPrompts(project.db, sessionId, 3) === 2;
  return isFirstRequest ? FULL_REQUEST : PROMPT_REQUEST;
}

/** The ids of the notes just kept, so that the agent can write `replaces`. Call inside a write. */
export function takeNoteReceipts(db: Database, sessionId: string): string | undefined {
  const notes = takeUntoldNotes(db, sessionId, 'agent').slice(-MAX_RECEIPTS);
  const kept = notes.flatMap(({ factId, kind }) => (factId && kind !== 'done' && factById(db, factId)) || []);
  const standing = kept.filter(({ status }) => status === 'active');
  const ids = standing.map(({ id }) => id);
  markSeen(db, sessionId, ids);
  // A refused note may be a stranger's text, so none of it goes back to the model.
  const refused = notes.filter(({ factId }) => !factId).length;
  const lines = [
    ...standing.map(({ id, text }) => `Forge kept "${shorten(toOneLine(text), RECEIPT_CHARACTERS)}" [${id}]`),
    ...(refused > 0 ? [`Forge refused ${refused} of your notes, and has told the user. Do not write them again.`] : []),
  ];
  return lines.join('\n') || undefined;
}

/** One line for each refused note that the user has not heard of. Call inside a write. */
export function takeRefusalNotice(db: Database, sessionId: string): string | undefined {
  const refused = takeUntoldNotes(db, sessionId, 'user');
  const more = refused.length - MAX_SHOWN_REFUSALS;
  const rest = more > 0 ? [`Forge refused ${more} more; \`forge log\` shows them.`] : [];
  return [...refused.slice(0, MAX_SHOWN_REFUSALS).map(formatRefusal), ...rest].join('\n') || undefined;
}

export function formatRefusal(note: Omit<ScopedNote, 'key' | 'sessionId' | 'turnKey' | 'at'>): string {
  const { kind, text, replaces, factId, refusal, scope } = note;
  const forget = replaces ? ` To take ${replaces} out anyway: forge forget ${replaces}` : '';
  if (factId)
    return `Forge kept a note as ${factId}, but did not let it replace ${replaces}, because ${refusal}.${forget}`;
  if (kind === 'done') return `Forge refused the note "${shorten(toOneLine(text), 100)}", because ${refusal}.${forget}`;
  // --kind comes last, so that --branch does not take the text for a branch's name.
  const options = [...formatScopeOptions(scope), `--kind ${kind === 'learned' ? 'lesson' : kind}`];
  const command = [
    'forge remember',
    ...options,
    ...(text.startsWith('-') ? ['--'] : []),
    quoteForShell(toOneLine(text)),
  ];
  return `Forge refused a note, because ${refusal}. To keep it anyway: ${command.join(' ')}`;
}

function formatScopeOptions({ path = '', thisBranch, personal }: ClaimedScope = {}): string[] {
  const folder = normalisePath(toOneLine(path));
  return [folder && `--path ${quoteForShell(folder)}`, thisBranch && '--branch', personal && '--personal'].flatMap(
    (option) => option || [],
  );
}
