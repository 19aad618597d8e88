import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { asObject, asObjects, type JsonObject, parseObject } from '../../../lib/text/json';
import * as failures from './failures';
import type { Answer, Connection, Failure, Provider, Question } from './provider';

// Without this the client applies the settings of the folder that it runs in, even in safe mode.
const USER_SETTINGS_ONLY = '--setting-sources=user';
const FLAGS = [
  ...['-p', '--safe-mode', '--strict-mcp-config', '--tools', '', '--no-session-persistence'],
  ...['--output-format=stream-json', '--verbose', '--include-partial-messages'],
  // The first answer exhausts both limits, so the client never asks again after a cut-off or unusable one.
  ...['--max-turns=1', '--max-budget-usd=0.000000001'],
];
const USAGE_FIELDS = ['input_tokens', 'output_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens'];

const ENVIRONMENT = {
  // Safe mode still runs managed hooks.
  FORGE_DISABLE: '1',
  // Otherwise an @path in the user's words would attach that file.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
  // Otherwise every request would be billed at the effort that the user has set for coding.
  CLAUDE_CODE_EFFORT_LEVEL: 'low',
  CLAUDE_CODE_DISABLE_FAST_MODE: '1',
  MAX_THINKING_TOKENS: '',
  // The client reports Retry-After only when it plans a retry, and plans a long wait only with the watchdog on.
  // Forge kills it before the retry is made.
  CLAUDE_CODE_MAX_RETRIES: '1',
  CLAUDE_CODE_RETRY_WATCHDOG: '1',
  CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK: '1',
  CLAUDE_CODE_DISABLE_REFUSAL_RETRY: '1',
  CLAUDE_CODE_NO_MODEL_FALLBACK: '1',
  MAX_STRUCTURED_OUTPUT_RETRIES: '1',
};

const NOT_INSTALLED: Failure = {
  cause: '`claude` is not on the PATH',
  cure: 'Install Claude Code, or choose another provider.',
  lasting: true,
};
const FAILED: Failure = {
  cause: '`claude -p` failed',
  cure: 'Check that `claude -p hello` works, with version 2.1.169 or newer, and that FORGE_HOME can be written.',
};

/** Runs the user's own `claude -p` in an empty folder that only they can open. */
export function connectClaudeCli({ timeoutMs, privateFolder, withheldVariables }: Connection): Provider {
  const withheld = Object.fromEntries(withheldVariables.map((name) => [name, undefined]));
  const withoutKey = { ANTHROPIC_API_KEY: undefined };
  let hasLogin: boolean | undefined;

  async function askInFolder(
    cwd: string,
    { model, instructions, input, schema, maxTokens }: Question,
  ): Promise<Answer> {
    const env = { ...ENVIRONMENT, CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(maxTokens) };
    const run = (args: string[], text: string, hidesKey: boolean) =>
      execa('claude', [USER_SETTINGS_ONLY, ...args], {
        input: text,
        env: { ...withheld, ...env, ...(hidesKey && withoutKey) },
        cwd,
        timeout: timeoutMs,
        killSignal: 'SIGKILL',
        reject: false,
      });
    // Given both a login and a key, the client silently bills the key.
    hasLogin ??=
      !process.env.ANTHROPIC_API_KEY ||
      parseObject((await run(['auth', 'status'], '', true)).stdout ?? '')?.loggedIn === true;
    const args = [
      ...FLAGS,
      // The `env` of the user's settings overrides the environment, and this overrides that.
      ...['--settings', JSON.stringify({ env })],
      ...[`--model=${model}`, ...passInstructions(instructions, cwd), '--json-schema', JSON.stringify(schema)],
    ];
    // Fixed text comes first, because a leading slash would run a command.
    const client = run(args, `Input:\n${input}`, hasLogin);
    const messages: JsonObject[] = [];
    for await (const line of client) {
      const message = parseObject(line) ?? {};
      messages.push(message);
      if (message.subtype === 'api_retry') client.kill();
    }
    const { timedOut, code } = await client;
    if (code === 'ENOENT') return { failure: NOT_INSTALLED, tokens: 0 };
    return timedOut ? { failure: failures.TIMED_OUT, tokens: 0 } : readAnswer(messages, model);
  }

  return async (question) => {
    let folder: string | undefined;
    try {
      mkdirSync(privateFolder, { recursive: true, mode: 0o700 });
      folder = mkdtempSync(join(privateFolder, 'claude-'));
      return await askInFolder(folder, question);
    } catch {
      return { failure: FAILED, tokens: 0 };
    } finally {
      if (folder) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    }
  };
}

/** Reads the answer from the streamed messages, since the final result often says only that the budget is spent. */
function readAnswer(messages: JsonObject[], model: string): Answer {
  const result = messages.findLast(({ type }) => type === 'result');
  const events = asObjects(messages.map(({ event }) => event));
  const usages = events.map((event) => (asObject(event.message) ?? event).usage);
  const usage: JsonObject = Object.assign({}, result?.usage, ...usages);
  const tokens = USAGE_FIELDS.reduce((sum, field) => sum + (Number(usage[field]) || 0), 0);
  const stop = asObject(events.find(({ type }) => type === 'message_delta')?.delta)?.stop_reason;
  const failure = failures.classifyStopReason(stop) ?? findRequestFailure(messages, model);
  if (failure) return { failure, tokens };
  if (result?.structured_output) return { value: result.structured_output, tokens };
  const blocks = messages
    .filter(({ type }) => type === 'assistant')
    .flatMap(({ message }) => asObjects(asObject(message)?.content));
  if (blocks.length === 0)
    return { failure: result && result.subtype !== 'success' ? failures.MALFORMED : FAILED, tokens };
  const value = asObject(blocks.find(({ type }) => type === 'tool_use')?.input);
  // The client gives no stop reason with a tool call, but marks one whose JSON is cut off with this key.
  if (value) return '__unparsedToolInput' in value ? { failure: failures.CUT_OFF, tokens } : { value, tokens };
  if (messages.some(({ error }) => error)) return { failure: FAILED, tokens };
  return failures.parseAnswer(String(blocks.find(({ type }) => type === 'text')?.text), tokens);
}

function findRequestFailure(messages: JsonObject[], model: string): Failure | undefined {
  if (messages.some(({ error }) => error === 'billing_error')) return failures.NO_CREDIT;
  if (messages.some(({ subtype }) => String(subtype).startsWith('model_refusal'))) return failures.REFUSED;
  const retry = messages.find(({ subtype }) => subtype === 'api_retry');
  const status = retry?.error_status ?? messages.find((message) => message.api_error_status)?.api_error_status;
  if (typeof status === 'number')
    return failures.classifyStatus(status, model, Number(retry?.retry_delay_ms) || undefined);
  return retry && failures.UNREACHABLE;
}

/** On Windows `claude` may be npm's .cmd file, whose command line ends at the first line break. */
function passInstructions(instructions: string, folder: string): string[] {
  if (process.platform !== 'win32') return ['--system-prompt', instructions];
  const file = join(folder, 'instructions.txt');
  writeFileSync(file, instructions);
  return ['--system-prompt-file', file];
}
