// OpenCode keeps all sessions of all projects in one SQLite file. Forge reads three of its tables, and writes nothing.
import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { listFileNames } from '../../lib/files/files';
import type { Line } from '../../lib/files/json-lines';
import { type JsonObject, parseObject } from '../../lib/text/json';
import { type Connection, loadDriver } from '../../store/driver';
import { homeFolder } from '../../workspace/locate';
import type { DatabaseSession } from '../transcript';

const LOCK_WAIT_MS = 200;
// Images, file contents, diffs and tools' output are most of a session, and Forge keeps none of them.
const BULKY_PATHS = [
  'url',
  'summary.diffs',
  'state.output',
  'state.attachments',
  'state.input.content',
  'state.metadata.output',
  'state.metadata.filediff',
];
const SLIM_DATA = `iif(json_valid(data), json_remove(data, ${BULKY_PATHS.map((path) => `'$.${path}'`).join()}), '') AS data`;
const field = (name: string) => `iif(json_valid(data), data ->> '${name}', NULL)`;

interface MessageKey {
  id: string;
  time: number;
}

export function dataFolder(): string {
  return join(process.env.XDG_DATA_HOME || join(homeFolder(), '.local', 'share'), 'opencode');
}

/** A build from another channel than the stable one has a file of its own. */
export function listDatabases(): string[] {
  const names = listFileNames(dataFolder()).filter((name) => /^opencode(?:-[\w.-]+)?\.db$/.test(name));
  const paths = [process.env.OPENCODE_DB || [], names].flat().map((name) => resolve(dataFolder(), name));
  return [...new Set(paths)].filter(isFile);
}

export function findDatabaseOf(sessionId: string): string | undefined {
  const sql = 'SELECT 1 FROM session WHERE id = ?';
  return listDatabases().find((path) => query(path, (db) => db.prepare(sql).get(sessionId)));
}

export function hasBeenCompacted(path: string, sessionId: string): boolean {
  const sql = `SELECT 1 FROM message WHERE session_id = ? AND ${field('summary')} IS 1 AND ${field('error')} IS NULL`;
  return query(path, (db) => db.prepare(sql).get(sessionId)) !== undefined;
}

/** Subagents' sessions, which hold none of the user's words, are left out. */
export function listSessions(path: string, isWanted: (cwd: string) => boolean): DatabaseSession[] | undefined {
  // Opening a named pipe would wait for ever.
  if (path.endsWith('.jsonl') || !isFile(path)) return undefined;
  return query(path, (db) => {
    const sql = `SELECT id, directory, time_created AS created,
      (SELECT min(time_created) FROM message WHERE session_id = session.id) AS started
      FROM session WHERE parent_id IS NULL AND started IS NOT NULL`;
    const rows = db.prepare(sql).all() as { id: string; directory: string; created: number; started: number }[];
    const size = db.prepare('SELECT total(octet_length(data)) AS bytes FROM part WHERE session_id = ?');
    return rows
      .filter(({ directory }) => isWanted(directory))
      .map(({ id, directory, created, started }) => ({
        sessionId: id,
        cwd: directory,
        startedAt: new Date(started).toISOString(),
        createdMs: created,
        bytes: (size.get(id) as { bytes: number }).bytes,
      }));
  });
}

/**
 * A line about the session, and then one for each message that was created at `offset` or later, with its parts.
 * The agent's last message may still grow, so the offset never passes it.
 */
export function* readLines(path: string, sessionId: string, offset: number): Generator<Line> {
  const db = connect(path);
  try {
    const session = db.prepare('SELECT * FROM session WHERE id = ?').get(sessionId) as JsonObject | undefined;
    if (!session) return;
    const ordered = 'SELECT id, time_created AS time FROM message WHERE session_id = ?';
    const keys = db.prepare(`${ordered} ORDER BY time_created, id`).all(sessionId) as MessageKey[];
    const lastOfAgent = db
      .prepare(`${ordered} AND ${field('role')} = 'assistant' ORDER BY time_created DESC LIMIT 1`)
      .get(sessionId) as MessageKey | undefined;
    const { permission } = parseObject(`{"permission":${session.permission}}`) ?? {};
    const header = { messageTimes: keys.map(({ time }) => time), permission, cwd: session.directory };
    yield { text: JSON.stringify(header), end: offset };

    const selectMessage = db.prepare(`SELECT ${SLIM_DATA} FROM message WHERE id = ?`);
    const selectParts = db.prepare(`SELECT ${SLIM_DATA} FROM part WHERE message_id = ? ORDER BY id`);
    const parseRows = (rows: unknown[]) => (rows as { data: string }[]).map(({ data }) => parseObject(data));
    const readInfo = (key?: MessageKey) => key && parseRows(selectMessage.all(key.id))[0];
    const readParts = (key?: MessageKey) => (key ? parseRows(selectParts.all(key.id)) : []);
    // When a request overflows the window, OpenCode compacts and then sends a copy of the prompt.
    const followsOverflow = (index: number) => {
      const previous = readInfo(keys[index - 1]);
      return previous?.summary === true && !previous.error && readParts(keys[index - 2]).some((part) => part?.overflow);
    };
    for (const [index, key] of keys.entries()) {
      if (key.time < offset) continue;
      const info = readInfo(key);
      const isCopy = info?.role === 'user' && followsOverflow(index);
      const end = Math.max(offset, Math.min(key.time, lastOfAgent?.time ?? 0));
      yield { text: JSON.stringify({ ...key, info, parts: readParts(key), isCopy }), end };
    }
  } finally {
    db.close();
  }
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

function connect(path: string): Connection {
  const db = loadDriver().connect(path, true);
  db.exec(`PRAGMA busy_timeout = ${LOCK_WAIT_MS}`);
  return db;
}

/** Undefined if the file cannot be read, or is not a database of OpenCode's as Forge knows them. */
function query<Result>(path: string, ask: (db: Connection) => Result): Result | undefined {
  let db: Connection | undefined;
  try {
    db = connect(path);
    db.prepare('SELECT message.data, message.time_created, part.data, message_id FROM message, part');
    return ask(db);
  } catch {
    return undefined;
  } finally {
    db?.close();
  }
}
