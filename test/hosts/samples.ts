// Each host's payloads, and its sessions as lists of rows. They are recorded, except those that are written out here.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { readLines } from '../../src/hosts/opencode/database';
import { findFiles } from '../../src/lib/files/files';
import { CHECKOUT } from '../support/host.mjs';

const FIXTURES = join(CHECKOUT, 'test/fixtures');
const PROMPT = 'Money is in whole cents.';
const REPLY = `Done.\n\nNoted (rule): ${PROMPT}`;

const copilotPayloads = [
  { hook_event_name: 'SessionStart', source: 'new' },
  { hook_event_name: 'UserPromptSubmit', prompt: `[[PLAN]] ${PROMPT}` },
  { hook_event_name: 'PreToolUse', tool_name: 'Edit', tool_input: { path: '/app/a.ts' } },
  { hook_event_name: 'Stop', transcript_path: '/app/events.jsonl' },
  { sessionId: 's1', agentName: 'explore' },
].map((fields) => ({ session_id: 's1', timestamp: '2026-09-15T10:00:00Z', cwd: '/app', ...fields }));

const cursorPayloads = [
  { hook_event_name: 'sessionStart', is_background_agent: false },
  { hook_event_name: 'beforeSubmitPrompt', prompt: PROMPT },
  { hook_event_name: 'afterAgentResponse', text: REPLY },
  { hook_event_name: 'postToolUse', tool_name: 'Shell', tool_input: { command: 'ls' }, tool_output: '{"exitCode":0}' },
  { hook_event_name: 'preCompact', trigger: 'manual' },
].map((fields) => ({ conversation_id: 's1', workspace_roots: ['/app'], transcript_path: '/app/s1.jsonl', ...fields }));

const cursorRow = (role, ...content) => ({ role, message: { content } });
const cursorSession = [PROMPT, 'Now the tests.'].flatMap((prompt) => [
  cursorRow('user', {
    type: 'text',
    text: `<timestamp>Tuesday, Sep 15, 2026, 3:04 PM (UTC+2)</timestamp>\n<user_query>${prompt}</user_query>`,
  }),
  cursorRow(
    'assistant',
    { type: 'text', text: 'On it.' },
    { type: 'tool_use', name: 'Write', input: { path: 'a.ts' } },
  ),
  cursorRow('assistant', { type: 'tool_use', name: 'ApplyPatch', input: '*** Update File: b.ts' }),
  cursorRow('assistant', { type: 'text', text: REPLY }),
  { type: 'turn_ended' },
]);

const openCodePayloads = ['start', 'resume', 'prompt', 'idle', 'compacting'].map((event) => ({
  event,
  cwd: '/app',
  session: {
    id: 's1',
    rootID: 's1',
    title: 'Cents (fork #1)',
    permission: [{ permission: 'question', action: 'deny' }],
  },
  messageID: 'm1',
  parts: [{ type: 'text', text: PROMPT }],
}));

export const SAMPLES = {
  claude: { payloads: read('payloads', /\.json$/).flat(), sessions: read('.', /transcript-sample\.jsonl$/) },
  codex: { payloads: read('codex', /payloads/).flat(), sessions: read('codex', /rollout-/) },
  gemini: { payloads: read('gemini', /payloads/).flat(), sessions: read('gemini', /\.jsonl$/) },
  copilot: { payloads: copilotPayloads, sessions: read('copilot', /\.jsonl$/) },
  cursor: { payloads: cursorPayloads, sessions: [cursorSession] },
  opencode: { payloads: openCodePayloads, sessions: readOpenCodeSessions() },
};

function read(folder, names) {
  return findFiles(join(FIXTURES, folder), names).map((path) => {
    const text = readFileSync(path, 'utf8').trim();
    return (path.endsWith('.jsonl') ? text.split('\n') : [text]).flatMap((json) => JSON.parse(json));
  });
}

/** Its rows are in a database. */
function readOpenCodeSessions() {
  const folder = mkdtempSync(join(tmpdir(), 'forge-rows-'));
  const db = new Database(join(folder, 'opencode.db'));
  db.exec(`BEGIN; ${readFileSync(join(FIXTURES, 'opencode/database.sql'), 'utf8')}; COMMIT`);
  const ids = db.prepare('SELECT id FROM session').pluck().all();
  db.close();
  const sessions = ids.map((id) => [...readLines(db.name, id, 0)].map(({ text }) => JSON.parse(text)));
  rmSync(folder, { recursive: true });
  return sessions;
}
