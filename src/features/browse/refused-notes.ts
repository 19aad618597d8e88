// The notes that failed their check, until the user has kept or dismissed them.
import { toOneLine } from '../../lib/text/controls';
import { shorten } from '../../lib/text/display';
import type { Database } from '../../store/database';
import { readSetting, saveSetting } from '../../store/meta';
import { turnByKey } from '../../store/turns';
import type { Project } from '../../workspace/open';
import { readPage } from './paging';
import type { Page, RefusedNote } from './shapes';

const NOTES_PER_PAGE = 20;
const PROMPT_CHARACTERS = 400;
const ANSWERED_SETTING = 'answered notes';

type StoredNote = Omit<RefusedNote, 'prompt'> & { turnKey: string | null };

/** Newest first. A note whose words have since become a fact is left out. */
export function listRefusedNotes(db: Database): StoredNote[] {
  const sql = `SELECT key, turn_key AS turnKey, at, kind, text, replaces, refusal FROM notes
    WHERE fact_id IS NULL AND key NOT IN (SELECT value FROM json_each(?))
    AND text NOT IN (SELECT body ->> 'text' FROM facts) ORDER BY seq DESC`;
  return db.all(sql, JSON.stringify(listAnsweredKeys(db)));
}

export function readRefusedNotePage({ db }: Project, wantedOffset: number): Page<RefusedNote> {
  const notes = listRefusedNotes(db);
  return readPage(notes.length, wantedOffset, NOTES_PER_PAGE, ({ offset, limit }) =>
    notes.slice(offset, offset + limit).map(({ turnKey, ...note }) => {
      const prompt = turnByKey(db, turnKey ?? '')?.text;
      return { ...note, text: toOneLine(note.text), prompt: prompt && shorten(toOneLine(prompt), PROMPT_CHARACTERS) };
    }),
  );
}

export function markNotesAnswered({ db }: Project, keys: string[], isAnswered: boolean): void {
  db.write(() => {
    const others = listAnsweredKeys(db).filter((key) => !keys.includes(key));
    saveSetting(db, ANSWERED_SETTING, { keys: isAnswered ? [...others, ...keys] : others });
  });
}

function listAnsweredKeys(db: Database): string[] {
  return readSetting<{ keys: string[] }>(db, ANSWERED_SETTING).keys ?? [];
}
