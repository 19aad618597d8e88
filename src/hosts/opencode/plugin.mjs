// Connects OpenCode to Forge, the project memory. `forge init --agent opencode` writes this file, and overwrites edits.
// It does nothing for someone who has no Forge or no Node.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const LAUNCHER = join(process.env.HOME || homedir(), '.forge', 'launcher.cjs');
const TIMEOUT_MS = 10_000;

export const Forge = async ({ client, directory }) => {
  // The launcher would follow a CLAUDE_PROJECT_DIR that OpenCode has inherited.
  const environment = { FORGE_AGENT: 'opencode', CLAUDE_PROJECT_DIR: directory };
  if (!existsSync(LAUNCHER) || !(await runForge('--which', '', directory, environment))) return {};

  const sessions = new Map();
  const created = new Set();
  const typedCommands = new Map();

  /** Runs a hook after the session's earlier ones, and returns its text for the model. */
  function runHook(session, command, fields) {
    const payload = JSON.stringify({ ...fields, session: session.info, cwd: directory });
    session.lastHook = session.lastHook
      .then(() => runForge(command, payload, directory, environment))
      .then((printed) => {
        const { context, notice } = JSON.parse(printed);
        if (notice) client.tui.showToast({ body: { message: notice, variant: 'info' } }).catch(ignore);
        return context;
      })
      .catch(ignore);
    return session.lastHook;
  }

  /** No event tells of a resumed session, so every session starts with its first message. */
  async function startSession(id) {
    const { data } = await Promise.race([client.session.get({ path: { id } }), sleep(TIMEOUT_MS, {}, { ref: false })]);
    if (sessions.has(id)) return sessions.get(id);
    const { parentID, title, permission } = data;
    const rootID = sessions.get(parentID)?.info.rootID ?? parentID ?? id;
    const info = { id, rootID, title, permission };
    const session = { info, isSubagent: rootID !== id, lastHook: Promise.resolve(), reminders: new Map() };
    session.brief = runHook(session, 'recall', { event: created.delete(id) ? 'start' : 'resume' });
    sessions.set(id, session);
    return session;
  }

  return catchErrors({
    config(config) {
      config.mcp ??= {};
      config.mcp.forge ??= { type: 'local', command: ['node', LAUNCHER, 'mcp'], environment };
      // OpenCode allows every tool unless it is told otherwise. The user's own rules come later, and win.
      config.permission = { forge_forge_handoff: 'ask', forge_forge_send: 'ask', ...config.permission };
    },

    'command.execute.before'({ sessionID, command, arguments: rest }) {
      typedCommands.set(sessionID, `/${command} ${rest}`.trim());
    },

    async 'chat.message'({ sessionID }, { message, parts }) {
      // A command's template looks like typed text, so its parts are marked with what was typed.
      const typedCommand = typedCommands.get(sessionID);
      typedCommands.delete(sessionID);
      const texts = parts.filter(({ type }) => type === 'text');
      if (typedCommand) for (const part of texts) part.metadata = { ...part.metadata, typedCommand };
      const session = sessions.get(sessionID) ?? (await startSession(sessionID));
      session.isSummarising = false;
      if (session.isSubagent) return;
      const fields = { event: 'prompt', messageID: message.id, parts: texts.filter((part) => !part.synthetic) };
      session.reminders.set(message.id, await runHook(session, 'capture', fields));
    },

    // Unlike the system prompt's transform, this one does not run for titles. What it adds is not saved or shared.
    async 'experimental.chat.messages.transform'(_, { messages }) {
      const session = sessions.get(messages[0]?.info.sessionID);
      if (!session || session.isSummarising) return;
      const brief = await session.brief;
      const first = messages.findIndex(({ info }) => info.role === 'user');
      for (const [index, { info, parts }] of messages.entries()) {
        const before = index === first ? asParts(info, brief) : [];
        messages[index] = { info, parts: [...before, ...parts, ...asParts(info, session.reminders.get(info.id))] };
      }
    },

    async 'experimental.session.compacting'({ sessionID }, { context }) {
      const session = sessions.get(sessionID) ?? (await startSession(sessionID));
      session.isSummarising = true;
      const request = !session.isSubagent && (await runHook(session, 'capture', { event: 'compacting' }));
      if (request) context.push(request);
    },

    event({ event: { type, properties } }) {
      if (type === 'session.created') created.add(properties.info.id);
      const session = sessions.get(properties?.sessionID);
      if (!session || !['session.idle', 'session.compacted'].includes(type)) return;
      session.isSummarising = false;
      if (session.isSubagent) return;
      if (type === 'session.idle') runHook(session, 'capture', { event: 'idle' });
      else session.brief = runHook(session, 'recall', { event: 'compacted' });
    },

    // OpenCode does not wait for `event`, but it waits for this before it exits.
    async dispose() {
      const own = [...sessions.values()].filter(({ isSubagent }) => !isSubagent);
      await Promise.all(own.map((session) => runHook(session, 'end-session', { event: 'end' })));
    },
  });
};

/** Resolves to what Forge printed, or to nothing. `process.execPath` is OpenCode itself, so Node comes from the PATH. */
function runForge(command, input, cwd, environment) {
  const env = { ...process.env, ...environment };
  const options = { cwd, env, timeout: TIMEOUT_MS, killSignal: 'SIGKILL', windowsHide: true };
  return new Promise((resolve) => {
    const child = execFile('node', [LAUNCHER, command], options, (error, printed) => resolve(error ? '' : printed));
    child.stdin.on('error', ignore).end(input);
  }).catch(ignore);
}

function asParts({ id, sessionID }, text) {
  return text ? [{ id: `prt_forge_${id}`, sessionID, messageID: id, type: 'text', synthetic: true, text }] : [];
}

/** An error in a plugin's hook would end the user's turn. */
function catchErrors(hooks) {
  const guard = async (hook, input, output) => hook(input, output);
  return Object.fromEntries(
    Object.entries(hooks).map(([name, hook]) => [name, (input, output) => guard(hook, input, output).catch(ignore)]),
  );
}

function ignore() {}
