import type { Database } from './database';
import { Fault } from './faults';

// One entry for each format version. A released entry never changes: add the next one.
const MIGRATIONS = [
  `
  -- The log. Only a purge removes rows from it.
  CREATE TABLE turns (
    seq INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    session_id TEXT,
    prompt_id TEXT,
    kind TEXT NOT NULL,
    at TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    salience REAL NOT NULL,
    highlights TEXT NOT NULL,
    text TEXT NOT NULL
  );
  CREATE INDEX turns_by_session ON turns (session_id, kind, at);
  CREATE INDEX turns_by_text ON turns (fingerprint, session_id);
  CREATE INDEX turns_by_salience ON turns (session_id, salience) WHERE salience > 0;
  CREATE TABLE events (
    seq INTEGER PRIMARY KEY,
    change TEXT NOT NULL,
    subject TEXT NOT NULL,
    type TEXT NOT NULL,
    at TEXT NOT NULL,
    body TEXT NOT NULL
  );
  CREATE INDEX events_by_subject ON events (subject, type);
  CREATE INDEX events_by_change ON events (change);
  CREATE TABLE purges (hash TEXT PRIMARY KEY, words INTEGER NOT NULL, at TEXT NOT NULL) WITHOUT ROWID;

  -- Sessions, and how far each has been read and reminded.
  CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    started_at TEXT NOT NULL,
    last_at TEXT NOT NULL,
    end_reason TEXT,
    branch TEXT,
    parent_id TEXT,
    read_offset INTEGER NOT NULL DEFAULT 0,
    read_prompt_id TEXT,
    reminders INTEGER NOT NULL DEFAULT 0
  ) WITHOUT ROWID;
  CREATE INDEX sessions_by_time ON sessions (last_at);
  CREATE INDEX sessions_open ON sessions (last_at) WHERE end_reason IS NULL;
  CREATE TABLE sightings (row_id TEXT PRIMARY KEY, turn_key TEXT UNIQUE) WITHOUT ROWID;
  CREATE TABLE edits (session_id TEXT, path TEXT, at TEXT NOT NULL, PRIMARY KEY (session_id, path)) WITHOUT ROWID;
  CREATE INDEX edits_by_time ON edits (session_id, at);
  CREATE TABLE shown (session_id TEXT, id TEXT, reminded INTEGER NOT NULL, PRIMARY KEY (session_id, id)) WITHOUT ROWID;
  CREATE TABLE refinements (turn_key TEXT PRIMARY KEY, state TEXT NOT NULL, attempts INTEGER NOT NULL) WITHOUT ROWID;
  CREATE INDEX refinements_by_state ON refinements (state);

  -- Views of the log.
  CREATE TABLE facts (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    status TEXT NOT NULL,
    owner TEXT NOT NULL,
    standing REAL NOT NULL,
    updated_at TEXT NOT NULL,
    body TEXT NOT NULL
  );
  CREATE INDEX facts_by_standing ON facts (owner, kind, standing, updated_at) WHERE status = 'active';
  CREATE INDEX facts_of_any_kind ON facts (owner, standing, updated_at, seq, kind) WHERE status = 'active';
  CREATE INDEX facts_by_time ON facts (updated_at);
  CREATE TABLE fact_terms (term TEXT, fact INTEGER, weight REAL NOT NULL, PRIMARY KEY (term, fact)) WITHOUT ROWID;
  CREATE INDEX fact_terms_by_fact ON fact_terms (fact);
  CREATE TABLE tensions (
    id TEXT PRIMARY KEY,
    older TEXT NOT NULL,
    newer TEXT NOT NULL,
    severity TEXT NOT NULL,
    status TEXT NOT NULL,
    at TEXT NOT NULL
  ) WITHOUT ROWID;
  CREATE INDEX tensions_active ON tensions (severity, at) WHERE status = 'active';
  CREATE VIRTUAL TABLE turn_index USING fts5(text, content = '', tokenize = 'porter unicode61');
  CREATE VIRTUAL TABLE fact_index USING fts5(text, content = '', contentless_delete = 1, tokenize = 'porter unicode61');
  CREATE INDEX facts_forgotten ON facts (seq) WHERE status = 'forgotten';
  `,
  `
  -- The ids of the facts that a brief gave back after a compaction.
  CREATE TABLE restorations (session_id TEXT, at TEXT, facts TEXT NOT NULL, PRIMARY KEY (session_id, at)) WITHOUT ROWID;
  CREATE INDEX events_shared ON events (subject) WHERE type = 'shared';
  -- What distilling did to the files, so that it can be taken back.
  CREATE TABLE passes (seq INTEGER PRIMARY KEY AUTOINCREMENT, checkout TEXT NOT NULL, whole INTEGER NOT NULL, changes TEXT NOT NULL);
  `,
  `
  -- Every note that an agent wrote, kept or refused, and whether the agent and the user have been told the outcome.
  CREATE TABLE notes (
    seq INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    session_id TEXT,
    turn_key TEXT,
    at TEXT NOT NULL,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    replaces TEXT,
    fact_id TEXT,
    refusal TEXT,
    told_agent INTEGER NOT NULL,
    told_user INTEGER NOT NULL,
    -- The scope that a refused note claimed, as JSON, until the user is told.
    scope TEXT
  );
  CREATE INDEX notes_by_session ON notes (session_id, text);
  CREATE INDEX notes_untold ON notes (session_id) WHERE NOT (told_agent AND told_user);
  -- The prompts that an agent has read for notes: as they were typed ('asked'), or afterwards ('reviewed').
  CREATE TABLE readings (turn_key TEXT PRIMARY KEY, how TEXT NOT NULL) WITHOUT ROWID;
  -- Salted hashes that recognise a redacted or private value when it is repeated.
  CREATE TABLE secret_marks (bucket TEXT, salt TEXT, hash TEXT, PRIMARY KEY (bucket, salt, hash)) WITHOUT ROWID;
  -- The turns that a script sent. They can be searched, and count for nothing else.
  CREATE TABLE scripted (turn_key TEXT PRIMARY KEY) WITHOUT ROWID;
  ALTER TABLE sessions ADD COLUMN read_fingerprint TEXT;
  ALTER TABLE sessions ADD COLUMN read_tip TEXT;
  ALTER TABLE sessions ADD COLUMN owed_brief TEXT;
  CREATE INDEX events_by_turn ON events (iif(json_valid(body), body ->> 'turn', NULL));
  CREATE INDEX events_withdrawn ON events (subject) WHERE type = 'withdrawn';
  CREATE INDEX turns_of_user ON turns (session_id, at, seq, salience, kind) WHERE kind IN ('prompt', 'feedback', 'answer');
  -- The last turn that was read from each session's transcript, which the next row follows in time.
  CREATE TABLE last_rows (session_id TEXT PRIMARY KEY, row_id TEXT NOT NULL, at TEXT NOT NULL) WITHOUT ROWID;
  -- A view of the log: the other ids of a fact that several stores had.
  CREATE TABLE aliases (alias TEXT PRIMARY KEY, fact_id TEXT NOT NULL) WITHOUT ROWID;
  CREATE INDEX aliases_by_fact ON aliases (fact_id);
  -- The branches that a session was on before its latest one.
  CREATE TABLE earlier_branches (session_id TEXT, until TEXT, branch TEXT, PRIMARY KEY (session_id, until)) WITHOUT ROWID;
  CREATE INDEX earlier_branches_by_branch ON earlier_branches (branch, until);
  CREATE INDEX sessions_by_branch ON sessions (branch, last_at);
  -- The file of the plan that was last approved in each session.
  CREATE TABLE plan_files (session_id TEXT PRIMARY KEY, path TEXT NOT NULL) WITHOUT ROWID;
  -- Hashes of the commands that ran in each session's current turn, which a finding can name as its evidence.
  CREATE TABLE command_runs (session_id TEXT, hash TEXT, turn TEXT NOT NULL, succeeded INTEGER NOT NULL, PRIMARY KEY (session_id, hash)) WITHOUT ROWID;
  CREATE INDEX lessons_by_quote ON facts (iif(json_valid(body), body ->> 'quote', NULL)) WHERE kind = 'lesson' AND status = 'active';
  -- The /forge commands that each session's hook or transcript has shown, and the change that each made.
  CREATE TABLE chat_commands (session_id TEXT NOT NULL, prompt_id TEXT, digest TEXT NOT NULL, change TEXT, UNIQUE (session_id, prompt_id, digest));
  -- The events that a user has been told of. What was there before the upgrade is no news.
  CREATE TABLE told_events (change TEXT, subject TEXT, type TEXT, PRIMARY KEY (change, subject, type)) WITHOUT ROWID;
  INSERT OR IGNORE INTO told_events SELECT change, subject, type FROM events ORDER BY seq DESC LIMIT 100;
  -- A view of the log: the row of each turn by the id that commands show, which is a hash of its key.
  CREATE TABLE turn_ids (id TEXT, seq INTEGER, PRIMARY KEY (id, seq)) WITHOUT ROWID;
  CREATE TABLE worklists (id TEXT PRIMARY KEY, body TEXT NOT NULL);
  DROP INDEX turns_by_salience;
  CREATE INDEX turns_by_salience ON turns (salience) WHERE salience > 0;
  `,
];

export const FORMAT_VERSION = MIGRATIONS.length;
const MAX_PLAUSIBLE_VERSION = 100_000;

export function readFormatVersion(db: Database): number {
  const version = db.count('PRAGMA user_version');
  if (version < 0 || version > MAX_PLAUSIBLE_VERSION) throw new Fault('damaged');
  if (version > FORMAT_VERSION) throw new Fault('newer', `format ${version}; this Forge reads ${FORMAT_VERSION}`);
  return version;
}

/** Applies the migrations that the store lacks, and says whether there were any. Call inside a write. */
export function migrateSchema(db: Database): boolean {
  const pending = MIGRATIONS.slice(readFormatVersion(db));
  for (const migration of pending) db.exec(migration);
  if (pending.length > 0) db.exec(`PRAGMA user_version = ${FORMAT_VERSION}`);
  return pending.length > 0;
}
