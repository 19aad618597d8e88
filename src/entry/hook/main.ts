import { fstatSync, writeSync } from 'node:fs';
import { endLatestSession } from '../../features/capture/capture';
import { markDisabled, markEnabled } from '../../features/capture/disabled';
import { observeHook } from '../../features/handoff/observe';
import { previewBrief } from '../../features/recall/recall';
import { findAndUpgradePlace, takeMoveNotice } from '../../features/upgrade/place';
import { type AnswerChatCommand, isChatCommand } from '../../hosts/chat-command';
import { addNotices, canShowNotice } from '../../hosts/hook-output';
import type { Host } from '../../hosts/host';
import { identifySender } from '../../hosts/hosts';
import type { HookPayload } from '../../hosts/payload';
import { toAsciiJson } from '../../lib/text/controls';
import { describeError } from '../../store/describe-error';
import { saveLastError } from '../../workspace/error-notices';
import { findRefusedMemory } from '../../workspace/locate';
import { readState } from '../../workspace/state';
import { withProject } from '../project';
import { handleCapture, handleGuard, handleRecall } from './events';
import { handleCaptureWithLateBrief, handleRecallWithLateBrief } from './late-brief';

const MAX_PATH_CHARACTERS = 4096;

const command = process.argv[2];
/** Which part of a brief this hook prints. */
const part = Number(process.argv[process.argv.indexOf('--part') + 1]) || 1;
const isDisabled = process.env.FORGE_DISABLE === '1';

Promise.resolve(hookInput)
  .then(isDisabled ? markRunAsDisabled : runHook)
  .then(printOutput)
  .then(exitSuccessfully, exitSuccessfully);

/** The mark keeps a later hook or import from reading this run's turns in the transcript. */
function markRunAsDisabled(json: string | undefined): string {
  const payload = identifySender(json ?? '').parsePayload(json ?? '');
  if (payload?.sessionId && payload.transcript && command !== 'guard')
    markDisabled(payload.sessionId, payload.speech?.kind === 'prompt' ? payload.promptId : null);
  return '';
}

function runHook(json: string | undefined): string | Promise<string> {
  const host = identifySender(json ?? '');
  if (json?.trim() === '') return runByHand(host);
  const payload = host.parsePayload(json ?? '');
  // Finding the project checks every folder above cwd, which would take too long for an impossibly long path.
  if (payload?.cwd && payload.cwd.length > MAX_PATH_CHARACTERS) payload.cwd = undefined;
  const start = (host.projectFolder?.() ?? payload?.cwd) || process.cwd();
  const place = findAndUpgradePlace(start);
  if (!place) return host.formatOutput('SessionStart', { notice: explainRefusedMemory(start, payload) });
  const state = readState(place);
  if (host.isUninstalled(state)) return '';
  if (command === 'guard') return payload ? host.formatOutput('PreToolUse', handleGuard(place, payload)) : '';
  const eventKey = `${part}${json ?? ''}`;
  if (host.isHandledByDuplicate?.({ place, state, eventKey, payload: part === 1 ? payload : undefined })) return '';
  if (!payload && part > 1) return '';
  if (!payload) {
    // Input that is too large is probably the user's prompt, so they are told now. Other errors wait for a new session.
    const isTooLarge = json === undefined;
    const message = `a hook's input was ${isTooLarge ? 'too large' : 'not JSON'}`;
    saveLastError(place, { message }, new Date().toISOString(), isTooLarge);
    return isTooLarge ? host.formatOutput('Stop', { notice: `Forge skipped this turn: ${message}.` }) : '';
  }
  if (payload.sessionId) markEnabled(payload.sessionId);
  const event = inferEvent(payload);
  const sessionPayload = { ...payload, sessionId: payload.sessionId ?? 'unknown' };
  const isShownToUser = canShowNotice(event) && event !== 'SubagentStart' && !payload.inSubagent && !payload.isHeadless;
  if (command !== 'recall' && !payload.sessionId && !payload.speech) return '';
  const prompt = command === 'capture' && payload.speech?.kind === 'prompt' ? payload.speech.text : '';
  if (isChatCommand(prompt) && host.chat?.isForAnotherSkill(place, prompt) === false) {
    // The terminal's commands are a bundle of their own, which no other prompt has to load.
    const { answerChatCommand } = require('./chat.cjs') as { answerChatCommand: AnswerChatCommand };
    const request = { place, startFolder: start, payload: sessionPayload, prompt };
    return answerChatCommand(request).then((answer) => host.formatOutput(event, answer));
  }
  host.waitForTranscript?.(payload);
  const recall = host.deliversBriefLate ? handleRecallWithLateBrief : handleRecall;
  const capture = host.deliversBriefLate ? handleCaptureWithLateBrief : handleCapture;
  const result =
    command === 'recall'
      ? recall(host, place, sessionPayload, event, part)
      : capture(host, place, sessionPayload, event);
  if (process.env.FORGE_HANDOFF) observeHook(process.env.FORGE_HANDOFF, place, payload, event, json ?? '');
  return host.formatOutput(event, addNotices(result, isShownToUser ? takeMoveNotice(place) : ''));
}

/** Says why Forge does not use the memory that it found, but only when a session starts. */
function explainRefusedMemory(start: string, payload: HookPayload | undefined): string | undefined {
  const isStart = command === 'recall' && part === 1 && !payload?.inSubagent && payload?.event !== 'SubagentStart';
  const refusal = isStart && payload?.source !== 'compact' ? findRefusedMemory(start) : undefined;
  return refusal && `Forge is off here: ${describeError(refusal)}`;
}

function inferEvent({ event, speech }: HookPayload): string {
  if (command === 'end-session') return 'SessionEnd';
  return event ?? (command === 'recall' ? 'SessionStart' : speech?.kind === 'prompt' ? 'UserPromptSubmit' : 'Stop');
}

/** With no payload, `forge recall` and `forge end-session` are commands that a person typed. */
function runByHand(host: Host): string {
  const isHook = host.projectFolder?.() !== undefined;
  if (command !== 'recall' && (command !== 'end-session' || isHook)) return '';
  try {
    return withProject(process.cwd(), printError, (project) => {
      if (command === 'end-session') return endLatestSession(project) ? 'Session closed.\n' : 'No session is open.\n';
      const brief = project.db.read(() => previewBrief(project, 'compaction'));
      const text = process.argv.includes('--part') ? (brief.parts[part - 1] ?? '') : brief.text;
      return text && `${text}\n`;
    });
  } catch (error) {
    if (!isHook) printError(error);
    return '';
  }
}

function printError(error: unknown): void {
  writeSync(2, `forge: ${describeError(error)}\n`);
}

/** `process.stdout` takes a while to set up, so it is used only when a plain write does not take everything. */
async function printOutput(text: string): Promise<void> {
  // PowerShell may read a program's output in the console's code page before it passes it on.
  const bytes = Buffer.from(process.platform === 'win32' && text.startsWith('{') ? toAsciiJson(text) : text);
  if (bytes.length === 0) return;
  let written = 0;
  try {
    if (!fstatSync(1).isCharacterDevice()) written = writeSync(1, bytes);
  } catch {
    // The pipe is full.
  }
  if (written < bytes.length) await new Promise((done) => process.stdout.write(bytes.subarray(written), done));
}

function exitSuccessfully(): never {
  process.exit(0);
}
