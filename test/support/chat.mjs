import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';

/** Fires an event's one hook, which must exit 0. Returns its JSON, with `shown` for all that the user sees. */
export function fireHook(session, event, fields) {
  const { project } = session;
  const [[program, ...args]] = project.hooks(event, fields.source);
  const options = { cwd: project.dir, env: { ...project.env, CLAUDE_PROJECT_DIR: project.dir } };
  const run = spawnSync(program, args, { ...options, input: session.payload(event, fields), encoding: 'utf8' });
  if (run.status !== 0) throw new Error(`${event} hook exited ${run.status}`);
  const output = JSON.parse(run.stdout || '{}');
  const shown = [output.stopReason, output.systemMessage].filter(Boolean).join('\n');
  return { ...output, shown, context: output.hookSpecificOutput?.additionalContext ?? '' };
}

/** The user types a prompt, and the client then writes its row. */
export function type(session, prompt, fields = {}, row = { origin: { kind: 'human' } }) {
  session.promptId = randomUUID();
  const output = fireHook(session, 'UserPromptSubmit', { prompt, ...fields });
  session.write({ type: 'user', message: { role: 'user', content: prompt }, promptId: session.promptId, ...row });
  return output;
}
