import { asObject, asObjects, asText, type JsonObject, parseObject } from '../../lib/text/json';
import { pairQuestion, readTodoList } from '../reading';
import type { Finding } from '../transcript';

// A command that exits with an error is still a successful call. These lines end its output.
const FAILURE = /\n(?:Exit Code: -?\d+|Signal: \w+)(?:\n(?:Signal|Background PIDs|Process Group PGID): .*)*$/;
const NEVER_FINISHED = /^Command (?:was |moved to background|is running in background)/;
// What the client and hooks put around a tool's output.
const OPENING_TAG = /^<untrusted_context>\n/;
const CLOSING_TAG = '\n</untrusted_context>';
const HOOK_CONTEXT = '\n\n<hook_context>';

/** The few things in a successful call that are the user's words or the state of the work. The rest is never kept. */
export function readToolCall(call: JsonObject): Finding[] {
  const input = asObject(call.args) ?? {};
  switch (call.name) {
    case 'write_file':
    case 'replace': {
      const path = asText(asObject(call.resultDisplay)?.filePath) ?? asText(input.file_path);
      return path ? [{ type: 'edit', path }] : [];
    }
    case 'run_shell_command':
      return readCommand(asText(input.command), readOutput(call));
    case 'write_todos':
      return [readTodoList(input.todos, 'description')];
    case 'ask_user':
      return readAnswers(asObjects(input.questions), asObject(parseObject(readOutput(call))?.answers) ?? {});
    case 'exit_plan_mode':
      return readPlanVerdict(asText(call.resultDisplay) ?? '');
    default:
      return [];
  }
}

function readOutput({ result }: JsonObject): string {
  const output = asText(asObject(asObject(asObjects(result)[0]?.functionResponse)?.response)?.output) ?? '';
  const ending = OPENING_TAG.test(output) ? CLOSING_TAG : HOOK_CONTEXT;
  const end = output.lastIndexOf(ending);
  return (end < 0 ? output : output.slice(0, end)).replace(OPENING_TAG, '');
}

function readCommand(command: string | undefined, output: string): Finding[] {
  if (!command || !output || NEVER_FINISHED.test(output)) return [];
  return [{ type: 'command', command, succeeded: !FAILURE.test(output.slice(-1000)) }];
}

function readAnswers(questions: JsonObject[], answers: JsonObject): Finding[] {
  return questions.flatMap(({ question }, index) => pairQuestion(asText(question), asText(answers[index])));
}

function readPlanVerdict(shown: string): Finding[] {
  const [, verdict, text = ''] = /^(Plan approved|Feedback): (.+)/s.exec(shown) ?? [];
  if (!verdict) return [];
  return [verdict === 'Feedback' ? { type: 'turn', kind: 'feedback', text } : { type: 'plan-file', path: text }];
}
