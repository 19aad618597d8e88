import { asObject, asObjects, asText, type JsonObject, parseObject } from '../../lib/text/json';
import { readTodoList } from '../reading';
import type { Finding } from '../transcript';

const SHELL_TOOLS: unknown[] = ['exec_command', 'shell', 'shell_command'];
// Marks what the user typed beside, or in place of, a choice.
const COMMENT_MARK = 'user_note: ';
const NO_PICK = 'None of the above';

/** Pairs each call with its output. */
export class ToolCalls {
  private readonly questions = new Map<unknown, JsonObject[]>();
  private readonly commands = new Map<unknown, string>();
  /** Commands that outlived their call, by the number with which the agent asks after them. */
  private readonly running = new Map<string, string>();

  get isWaiting(): boolean {
    return this.questions.size + this.commands.size > 0;
  }

  readCall({ name, call_id: id, arguments: json }: JsonObject, followsCommands: boolean): Finding[] {
    const input = parseObject(asText(json) ?? '') ?? {};
    if (name === 'request_user_input') this.questions.set(id, asObjects(input.questions));
    const started = followsCommands && SHELL_TOOLS.includes(name) && readCommandLine(input.cmd ?? input.command);
    const command = name === 'write_stdin' ? this.running.get(JSON.stringify(input.session_id)) : started;
    if (command) this.commands.set(id, command);
    return name === 'update_plan' && Array.isArray(input.plan) ? [readTodoList(input.plan, 'step')] : [];
  }

  readOutput({ call_id: id, output }: JsonObject): Finding[] {
    const [questions, command] = [this.questions.get(id), this.commands.get(id)];
    this.questions.delete(id);
    this.commands.delete(id);
    const text = asText(output) ?? '';
    if (questions) return readAnswers(questions, asObject(parseObject(text)?.answers) ?? {});
    if (!command) return [];
    // What follows is the command's own output, which could say anything.
    const [status = ''] = text.split(/^Output:/m, 1);
    const [, process] = /^Process running with session ID (\d+)/m.exec(status) ?? [];
    if (process) this.running.set(process, command);
    const [, code] = /^(?:Process exited with code|Exit code:) (\d+)/m.exec(status) ?? [];
    return readOutcome(command, code ? Number(code) : asObject(parseObject(text)?.metadata)?.exit_code);
  }

  /** A call that was interrupted gets no output. */
  endTurn(): void {
    this.questions.clear();
    this.commands.clear();
  }
}

/** A command that the user ran with `!` is none of the agent's evidence. */
export function readCommandItem({ command, source, status, exit_code }: JsonObject): Finding[] {
  const line = source !== 'user_shell' && status !== 'declined' && readCommandLine(command);
  return line ? readOutcome(line, exit_code) : [];
}

export function readEdits({ changes, status = 'completed', success }: JsonObject): Finding[] {
  if (status !== 'completed' || success === false) return [];
  return Object.entries(asObject(changes) ?? {}).map(([path, change]) => ({
    type: 'edit',
    path: asText(asObject(change)?.move_path) ?? path,
  }));
}

/** Codex gives a negative code to a command that it stopped, and a shell gives 130 to one that the user did. */
function readOutcome(command: string, code: unknown): Finding[] {
  return typeof code === 'number' && code >= 0 && code !== 130
    ? [{ type: 'command', command, succeeded: code === 0 }]
    : [];
}

/** The line as the agent wrote it, without the shell that runs it. */
function readCommandLine(command: unknown): string | undefined {
  if (!Array.isArray(command)) return asText(command);
  const words = command.flatMap((word) => asText(word) ?? []);
  const isShell = /(?:sh|powershell|cmd)(?:\.exe)?$/i.test(words[0] ?? '');
  return isShell && /^(?:-l?c|-command|\/c)$/i.test(words.at(-2) ?? '') ? words.at(-1) : words.join(' ');
}

function readAnswers(questions: JsonObject[], answers: JsonObject): Finding[] {
  return questions.flatMap(({ id, question, isSecret }): Finding[] => {
    const [asked, given] = [asText(question), asObject(answers[asText(id) ?? ''])?.answers];
    if (!asked || isSecret === true || !Array.isArray(given)) return [];
    const findings = given.flatMap((answer): Finding[] => {
      const text = asText(answer);
      if (!text || text === NO_PICK) return [];
      const isComment = text.startsWith(COMMENT_MARK);
      return [{ type: 'turn', kind: isComment ? 'feedback' : 'answer', text: text.replace(COMMENT_MARK, '') }];
    });
    return findings.length > 0 ? [{ type: 'turn', kind: 'question', text: asked }, ...findings] : [];
  });
}
