// The first row of a session file, `session_meta`.
import { readNewLines } from '../../lib/files/json-lines';
import { asObject, asText, type JsonObject, parseObject } from '../../lib/text/json';
import { asId } from '../payload';

const SCRIPT_SOURCES: unknown[] = ['exec', 'mcp'];

export interface SessionHeader {
  threadId: string | undefined;
  cwd: string | undefined;
  branch: string | null;
  /** The thread that this one was forked from. */
  parentId: string | undefined;
  /** A program started the thread, as with `codex exec`. */
  isHeadless: boolean;
  isSubagent: boolean;
  /** Otherwise the layout is the legacy one, in which only a tool's output shows how a command ended. */
  isPaginated: boolean;
}

export function asSessionHeader(row: JsonObject | undefined): SessionHeader | undefined {
  const meta = row?.type === 'session_meta' ? asObject(row.payload) : undefined;
  if (!meta) return undefined;
  const { subagent, internal } = asObject(meta.source) ?? {};
  return {
    threadId: asId(meta.id),
    cwd: asText(meta.cwd),
    branch: asId(asObject(meta.git)?.branch) ?? null,
    parentId: asId(meta.forked_from_id),
    isHeadless: SCRIPT_SOURCES.includes(meta.source),
    isSubagent: Boolean(meta.parent_thread_id ?? subagent ?? internal),
    isPaginated: meta.history_mode === 'paginated',
  };
}

export function readSessionHeader(path: string): SessionHeader | undefined {
  const [first] = readNewLines(path, 0);
  return asSessionHeader(parseObject(first?.text ?? ''));
}
