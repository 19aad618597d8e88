import type { JsonObject } from '../lib/text/json';
import type { State } from '../workspace/state';
import { claude, plugin } from './claude/host';
import { codex } from './codex/host';
import { copilot } from './copilot/host';
import { cursor } from './cursor/host';
import { gemini } from './gemini/host';
import type { CallerHooks, Host } from './host';
import { opencode } from './opencode/host';
import type { TranscriptFile } from './transcript';

export const HOSTS = [claude, codex, gemini, copilot, cursor, opencode, plugin];
export const DEFAULT_HOST = claude;

export type HostName = (typeof HOSTS)[number]['name'];

export const TRANSCRIPT_FORMATS = [...new Set(HOSTS.flatMap(({ transcripts }) => transcripts ?? []))];

// Claude Desktop, and a Codex whose call names no session.
const CLIENTS_WITHOUT_HOOKS = /^(?:claude-ai|codex)/i;

/** The host that started this process. Where two recognise it, the later one in the list wins. */
export function currentHost(): Host<HostName> {
  return HOSTS.findLast((host) => host.isCurrent?.()) ?? DEFAULT_HOST;
}

/** The host that sent a hook this input. Others run Claude Code's hooks too, and only their input shows it. */
export function identifySender(json: string): Host<HostName> {
  const host = currentHost();
  return (host.program === claude.program && HOSTS.find((other) => other.sentToClaudeHook?.(json))) || host;
}

export function hostNamed(name: HostName): Host<HostName> {
  return HOSTS.find((host) => host.name === name) ?? DEFAULT_HOST;
}

export function findTranscript(sessionId: string): TranscriptFile | undefined {
  for (const format of TRANSCRIPT_FORMATS) {
    const path = format.findBySession(sessionId);
    if (path) return { path, format };
  }
  return undefined;
}

/** `clientName` comes from the MCP handshake or from an HTTP header, and `meta` from the call. */
export function identifyCaller(clientName = '', meta?: JsonObject): CallerHooks {
  const answers = HOSTS.flatMap((host) => host.identifyCaller(clientName, meta) ?? []);
  return answers.at(-1) ?? (CLIENTS_WITHOUT_HOOKS.test(clientName) ? 'unsupported' : 'unknown');
}

/** False from `forge uninstall` until the next init for any host, unless the plugin goes on capturing. */
export function isAnyHostInstalled(state: State | undefined): boolean {
  return HOSTS.some((host) => !host.isUninstalled(state) && (host !== plugin || state?.plugin !== undefined));
}

/** Whether Forge's hooks may be capturing the conversation that an MCP call comes from. */
export function mayRunHooks(caller: CallerHooks, state: State | undefined): boolean {
  if (typeof caller === 'object') return !caller.host.isUninstalled(state);
  const isAnyInstalled = !claude.isUninstalled(state) || (!state?.off && state?.installs !== undefined);
  return caller !== 'unsupported' && (isAnyInstalled || state?.plugin?.ranAt !== undefined);
}
