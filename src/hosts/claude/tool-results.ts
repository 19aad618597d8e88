import { asObject, asObjects, asText, type JsonObject } from '../../lib/text/json';
import { readTodoList, TASK_STATES } from '../reading';
import type { Finding } from '../transcript';

const REFUSAL = "The user doesn't want to proceed";
const FEEDBACK_MARK = 'the user said:\n';
const NEVER_FINISHED =
  /^(?:The user doesn't want|<tool_use_error>|Permission|Claude requested permission|This command requires|PreToolUse|(?:Exit code \d+\s+)?\[Request interrupted)/;

// The client's stand-in for an answer, when the user typed a comment and picked nothing.
const NO_PICK = '(notes only)';

/** The few things in a tool's result that are the user's words or the state of the work. The rest is never kept. */
export function readToolResults(row: JsonObject, results: JsonObject[]): Finding[] {
  const feedback = asText(row.userFeedback) ?? results.map((block) => readFeedback(block, row)).find(Boolean);
  if (feedback) return [{ type: 'turn', kind: 'feedback', text: feedback }];
  const result = asObject(row.toolUseResult);
  if (!result || results.some((block) => block.is_error === true)) return [];
  const plan = result.isAgent === true ? undefined : asText(result.plan);
  const path = asText(result.filePath);
  if (plan)
    return [{ type: 'turn', kind: 'plan', text: plan }, ...(path ? [{ type: 'plan-file', path } as const] : [])];
  return path && result.structuredPatch ? [{ type: 'edit', path }] : [...readAnswers(result), ...readTodos(result)];
}

/** Whether a command succeeded. Undefined if it was refused or interrupted, or goes on in the background. */
export function readCommandOutcome(block: JsonObject, row: JsonObject): boolean | undefined {
  const result = asObject(row.toolUseResult);
  if (row.toolDenialKind || result?.interrupted === true || result?.backgroundTaskId) return undefined;
  if (block.is_error !== true) return true;
  return NEVER_FINISHED.test(readResultText(block) ?? '') ? undefined : false;
}

function readResultText(block: JsonObject): string | undefined {
  return asText(block.content) ?? asText(asObjects(block.content)[0]?.text);
}

/** The user's reason for refusing a tool call, where the row has no `userFeedback`. Output that quotes a refusal is none. */
function readFeedback(block: JsonObject, row: JsonObject): string | undefined {
  const text = readResultText(block);
  if (block.is_error !== true || !text) return undefined;
  if (!text.startsWith(REFUSAL)) {
    // A program built on the Agent SDK sends the user's reason with no preamble, and the client marks the row.
    const isByUser = row.holdsPersonsWords === true && asObject(row.permissionDecision)?.source === 'user_reject';
    return isByUser ? text : undefined;
  }
  const mark = text.indexOf(FEEDBACK_MARK);
  return mark < 0 ? undefined : text.slice(mark + FEEDBACK_MARK.length).trim();
}

function readAnswers(result: JsonObject): Finding[] {
  const [answers, annotations] = [asObject(result.answers), asObject(result.annotations)];
  if (!answers) return [];
  return Object.keys({ ...answers, ...annotations }).flatMap((question): Finding[] => {
    const answer = answers[question];
    const text = asText(Array.isArray(answer) ? answer.flatMap((choice) => asText(choice) ?? []).join(', ') : answer);
    const comment = asText(asObject(annotations?.[question])?.notes);
    const findings: Finding[] = [];
    if (text && text.trim() !== NO_PICK) findings.push({ type: 'turn', kind: 'answer', text });
    if (comment) findings.push({ type: 'turn', kind: 'feedback', text: comment });
    return findings.length > 0 ? [{ type: 'turn', kind: 'question', text: question }, ...findings] : [];
  });
}

function readTodos(result: JsonObject): Finding[] {
  const created = asObject(result.task);
  const subject = asText(created?.subject);
  if (subject)
    return [{ type: 'todo', key: `#${asText(created?.id)}`, subject, state: TASK_STATES.get(created?.status) }];
  const state = TASK_STATES.get(asObject(result.statusChange)?.to);
  if (state) return [{ type: 'todo', key: `#${asText(result.taskId)}`, state }];
  return Array.isArray(result.newTodos) ? [readTodoList(result.newTodos, 'content')] : [];
}
