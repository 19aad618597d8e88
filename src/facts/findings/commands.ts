// The commands that the agent runs. They are the evidence for a finding, and the test of whether it still holds.
import { fingerprint } from '../../lib/text/hash';
import { type Step, splitSteps } from '../../lib/text/shell';
import type { Database } from '../../store/database';
import { latestTurn } from '../../store/turns';
import { concealSecrets } from '../privacy/storable';
import { appendEvents, historyOf } from '../tables/events';
import { findFindingsOn, saveCommandRuns } from '../tables/findings';

export interface CommandRun {
  command: string;
  succeeded: boolean;
  sessionId: string;
  promptId: string | null;
  at: string;
}

export const MAX_COMMAND_WORDS = 24;
// These only look at things or prepare the next step. Their success shows nothing, and what they print may be a stranger's.
const INCIDENTAL =
  /^(?:cd|pushd|export|set|source|\.|ls|dir|cat|type|head|tail|less|more|grep|rg|find|sed|awk|wc|sort|uniq|cut|tee|echo|printf|pwd|which|true|false|sleep|date|git (?:status|log|diff|show))(?: |$)/;

export function isIncidental(command: string): boolean {
  return INCIDENTAL.test(command);
}

/** Tells the turns of a session apart, also in a client that gives its prompts no id. */
export function identifyTurn(db: Database, run: Pick<CommandRun, 'sessionId' | 'promptId' | 'at'>): string {
  return run.promptId ?? latestTurn(db, run.sessionId, ['prompt'], run.at)?.key ?? '';
}

/** Call inside a write. */
export function recordCommand(db: Database, run: CommandRun): void {
  const steps = splitSteps(concealSecrets(db, run.command.slice(0, 4000)));
  const outcomes = new Map<string, boolean>();
  for (const [index, { words }] of steps.entries()) {
    const command = words.join(' ');
    if (isIncidental(command)) continue;
    const outcome = judgeStep(steps, index, run.succeeded);
    const isEvidence = outcome === 'succeeded' || outcome === 'piped';
    const length = Math.min(words.length, MAX_COMMAND_WORDS);
    // A note may leave out the last arguments of a command that succeeded.
    for (let count = isEvidence ? Math.min(2, length) : length; count <= length; count++)
      outcomes.set(fingerprint(words.slice(0, count).join(' ')), isEvidence);
    const folder = steps.slice(0, index).findLast((step) => step.words[0] === 'cd')?.words[1];
    if (outcome === 'succeeded' || outcome === 'failed')
      updateFindings(db, { ...run, command, succeeded: outcome === 'succeeded' }, folder);
  }
  if (outcomes.size > 0) saveCommandRuns(db, run.sessionId, identifyTurn(db, run), outcomes);
}

/** What the exit status of a whole line says of one step. `piped`: its status is hidden only by a filter such as `tail`. */
function judgeStep(steps: Step[], index: number, succeeded: boolean): 'succeeded' | 'piped' | 'failed' | 'unknown' {
  const operators = steps.slice(index).map(({ operator }) => operator);
  const decidesStatus = operators.every((operator) => ['&&', '|', ''].includes(operator));
  if (!decidesStatus || steps[index - 1]?.operator === '||') return 'unknown';
  if (succeeded) return operators[0] === '|' ? 'piped' : 'succeeded';
  const isOnlySuspect = steps.every(({ words }, other) => other === index || isIncidental(words.join(' ')));
  return isOnlySuspect && operators[0] !== '|' ? 'failed' : 'unknown';
}

/**
 * A finding goes quiet when its command fails, and comes back when the command succeeds again.
 * `folder` is where the line went with `cd`, if anywhere.
 */
function updateFindings(db: Database, { command, succeeded, at }: CommandRun, folder: string | undefined): void {
  for (const { id, failing = false, appliesTo } of findFindingsOn(db, command)) {
    if (folder && appliesTo?.path && !`/${folder}/`.includes(`/${appliesTo.path.split('/').at(-1)}/`)) continue;
    // A transcript may be read again, or imported long after it was written.
    const isNews = failing === succeeded && historyOf(db, id).every((event) => event.at <= at);
    if (isNews)
      appendEvents(db, fingerprint(`ran ${id} ${at} ${succeeded}`), at, [{ type: 'ran', subject: id, succeeded }]);
  }
}
