import { fstatSync, writeSync } from 'node:fs';
import { endLatestSession } from '../../features/capture/capture';
import { markDisabled, markEnabled } from '../../features/capture/disabled';
import { previewBrief } from '../../features/recall/recall';
import { findAndUpgradePlace, takeMoveNotice } from '../../features/upgrade/place';
import { isLeftToTwin } from '../../hosts/claude/duplicate-hooks';
import { parseCodexPayload } from '../../hosts/codex/payload';
import { canShowNotice, type HookResult, hookOutput } from '../../hosts/hook-output';
import { currentHost, isUninstalled } from '../../hosts/host';
import { type HookPayload, parsePayload } from '../../hosts/payload';
import { MAX_STRING_BYTES } from '../../lib/files/clipper';
import { describeError } from '../../store/describe-error';
import { saveLastError } from '../../workspace/health';
import { findRefusedMemory } from '../../workspace/locate';
import { atOneMoment } from '../../workspace/open';
import { readState } from '../../workspace/state';
import { withProject } from '../project';
import { onCapture, onGuard, onRecall, withNotice } from './events';
import { type Input, readInput } from './input';

const MAX_PATH_CHARACTERS = 4096;

const command = process.argv[2];
/** Which part of a recall this hook prints. */
const part = Number(process.argv[process.argv.indexOf('--part') + 1]) || 1;
const host = currentHost();
const isDisabled = process.env.FORGE_DISABLE === '1';

// Whatever happens, a hook exits 0: any other code blocks a prompt or shows an error on every turn.
process.on('uncaughtException', exit);
readInput()
  .then(isDisabled ? markRunAsDisabled : run)
  .then(print)
  .then(exit, exit);

/** Forge takes no turn from Codex's transcript, so only Claude Code's needs the mark. */
function markRunAsDisabled({ json }: Input): string {
  const payload = host === 'codex' ? undefined : parsePayload(json ?? '');
  if (payload?.sessionId && payload.transcriptPath && command !== 'guard')
    markDisabled(payload.sessionId, payload.speech?.kind === 'prompt' ? payload.promptId : null);
  return '';
}

function run({ json, wasCut }: Input): string {
  if (json?.trim() === '') return runByHand();
  const payload = (host === 'codex' ? parseCodexPayload : parsePayload)(json ?? '');
  // Every folder above it is looked at, so one that no system would allow must not get that far.
  if (payload?.cwd && payload.cwd.length > MAX_PATH_CHARACTERS) payload.cwd = undefined;
  // A Codex that Claude Code started may have inherited the variable.
  const starts = [(host === 'codex' ? undefined : process.env.CLAUDE_PROJECT_DIR) ?? payload?.cwd, process.cwd()];
  const start = starts.find(Boolean) ?? '.';
  const place = findAndUpgradePlace(start);
  if (!place) return hookOutput('SessionStart', { notice: refusedMemoryNotice(start, payload) });
  const state = readState(place);
  if (isUninstalled(state, host)) return '';
  if (command === 'guard') return payload ? hookOutput('PreToolUse', onGuard(place, payload)) : '';
  if (isLeftToTwin(place, state, host, `${part}${json ?? ''}`, part === 1 ? payload : undefined)) return '';
  if (!payload && part > 1) return '';
  if (!payload) {
    // The event is not known, so only what the user has just sent is worth a word now. The rest waits for a new session.
    const isTooLarge = json === undefined;
    const message = `a hook's input was ${isTooLarge ? 'too large' : 'not JSON'}`;
    saveLastError(place, { message }, new Date().toISOString(), isTooLarge);
    return isTooLarge ? hookOutput('Stop', { notice: `Forge skipped this turn: ${message}.` }) : '';
  }
  if (payload.sessionId) markEnabled(payload.sessionId);
  const event = eventOf(payload);
  const inSession = { ...payload, sessionId: payload.sessionId ?? 'unknown' };
  const isSeen = canShowNotice(event) && event !== 'SubagentStart' && !payload.inSubagent && !payload.isHeadless;
  const withNews = (result: HookResult) => withNotice(result, isSeen ? takeMoveNotice(place) : '');
  if (command === 'recall') return hookOutput(event, withNews(onRecall(place, inSession, event, part)));
  if (!payload.sessionId && !payload.speech) return '';
  const result = withNews(onCapture(place, inSession, event));
  const cutNotice = `Forge read only the first ${MAX_STRING_BYTES / 1e6} MB of this prompt.`;
  return hookOutput(event, wasCut && event === 'UserPromptSubmit' ? withNotice(result, cutNotice) : result);
}

/** Once a session, as it starts. */
function refusedMemoryNotice(start: string, payload: HookPayload | undefined): string | undefined {
  const isStart = command === 'recall' && part === 1 && !payload?.inSubagent && payload?.event !== 'SubagentStart';
  const refusal = isStart && payload?.source !== 'compact' ? findRefusedMemory(start) : undefined;
  return refusal && `Forge is off here: ${describeError(refusal)}`;
}

function eventOf({ event, speech }: HookPayload): string {
  if (command === 'end-session') return 'SessionEnd';
  return event ?? (command === 'recall' ? 'SessionStart' : speech?.kind === 'prompt' ? 'UserPromptSubmit' : 'Stop');
}

function runByHand(): string {
  const isHook = process.env.CLAUDE_PROJECT_DIR !== undefined;
  if (command !== 'recall' && (command !== 'end-session' || isHook)) return '';
  try {
    return withProject(process.cwd(), complain, (project) => {
      if (command === 'end-session') return endLatestSession(project) ? 'Session closed.\n' : 'No session is open.\n';
      const brief = atOneMoment(project, () => previewBrief(project, 'compaction'));
      const text = process.argv.includes('--part') ? (brief.parts[part - 1] ?? '') : brief.text;
      return text && `${text}\n`;
    });
  } catch (error) {
    if (!isHook) complain(error);
    return '';
  }
}

function complain(error: unknown): void {
  writeSync(2, `forge: ${describeError(error)}\n`);
}

/** `process.stdout` takes a while to set up, so it is used only when a plain write does not take everything. */
async function print(text: string): Promise<void> {
  const bytes = Buffer.from(text);
  if (bytes.length === 0) return;
  let written = 0;
  try {
    if (!fstatSync(1).isCharacterDevice()) written = writeSync(1, bytes);
  } catch {
    // The pipe is full.
  }
  if (written < bytes.length) await new Promise((done) => process.stdout.write(bytes.subarray(written), done));
}

function exit(): never {
  process.exit(0);
}
