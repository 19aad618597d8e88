// Transcripts of sessions that no hook saw.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { put } from './files.mjs';

export const said = (content, more) => ({ type: 'user', message: { role: 'user', content }, ...more });
export const replied = (text, more) => ({
  type: 'assistant',
  message: { id: randomUUID(), role: 'assistant', content: [{ type: 'text', text }] },
  ...more,
});
export const summarised = (text) =>
  said(`This session is being continued from a previous conversation.\n\nSummary:\n${text}`, {
    isCompactSummary: true,
  });

/** A string is a prompt. Rows are a minute apart, unless they bring their own time. */
export function transcriptText(rows, { id = randomUUID(), cwd = '/work/app', start = '2025-03-01T10:00:00Z' } = {}) {
  const common = { sessionId: id, cwd, gitBranch: 'main', isSidechain: false };
  return rows
    .map((row) => (typeof row === 'string' ? said(row) : row))
    .map((row, at) => ({ uuid: randomUUID(), timestamp: new Date(Date.parse(start) + at * 60_000), ...common, ...row }))
    .map((row) => `${JSON.stringify(row)}\n`)
    .join('');
}

/** Writes one where the client would, for a session that started in `cwd`. Returns its path. */
export function pastSession(project, rows, options = {}) {
  const { id = randomUUID(), cwd = project.dir, config = join(project.home, '.claude'), start } = options;
  const slug = cwd.replace(/[^A-Za-z0-9]/g, '-');
  const folder = slug.length > 200 ? `${slug.slice(0, 200)}-1x2y3z` : slug;
  return put(config, `projects/${folder}/${id}.jsonl`, transcriptText(rows, { id, cwd, start }));
}

export const imported = (project, ...paths) => JSON.parse(project.forge('import', '--json', ...paths));
export const skippedIn = ({ skipped }) => Object.fromEntries(skipped.map(({ reason, count }) => [reason, count]));
export const textsOf = (project, ...flags) => project.facts(...flags).map(({ text }) => text);
