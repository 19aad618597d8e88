import { asObject, asObjects, asText, type JsonObject } from '../../lib/text/json';
import { pairQuestion, readTodoList } from '../reading';
import type { Finding } from '../transcript';

const FEEDBACK =
  /^(?:Error: )?The user rejected permission to use this specific tool call with the following feedback: (.+)/s;

/** The few things in a tool call that are the user's words or the state of the work. */
export function readToolCall(part: JsonObject): Finding[] {
  const state = asObject(part.state);
  const feedback = FEEDBACK.exec(asText(state?.error) ?? '')?.[1];
  if (feedback) return [{ type: 'turn', kind: 'feedback', text: feedback }];
  if (state?.status !== 'completed') return [];
  const [input, metadata] = [asObject(state.input) ?? {}, asObject(state.metadata) ?? {}];
  switch (part.tool) {
    case 'bash': {
      // A command that was interrupted or timed out has no exit code.
      const command = typeof metadata.exit === 'number' && asText(input.command);
      return command ? [{ type: 'command', command, succeeded: metadata.exit === 0 }] : [];
    }
    case 'edit':
    case 'multiedit':
    case 'write':
      return asEdits([metadata.filepath ?? input.filePath]);
    case 'apply_patch':
      return asEdits(asObjects(metadata.files).map((file) => file.movePath ?? file.filePath));
    case 'todowrite':
      return [readTodoList(input.todos, 'content')];
    case 'question':
      return readAnswers(asObjects(input.questions), metadata.answers);
    default:
      return [];
  }
}

function asEdits(paths: unknown[]): Finding[] {
  return paths.flatMap((path) => asText(path) ?? []).map((path) => ({ type: 'edit', path }));
}

function readAnswers(questions: JsonObject[], answers: unknown): Finding[] {
  return questions.flatMap((asked, index): Finding[] => {
    const choices: unknown[] = Array.isArray(answers) ? [answers[index]].flat() : [];
    return pairQuestion(asText(asked.question), choices.flatMap((choice) => asText(choice) ?? []).join(', '));
  });
}
