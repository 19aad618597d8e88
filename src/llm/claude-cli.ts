import { tmpdir } from 'node:os';
import { execa } from 'execa';
import { asObject, parseObject } from '../text/json';
import { MALFORMED, parsed, statusFailure, TIMED_OUT } from './failures';
import type { Answer, Connection, Provider } from './provider';

const FLAGS = [
  '-p',
  '--safe-mode',
  '--strict-mcp-config',
  '--tools',
  '',
  '--no-session-persistence',
  '--output-format',
  'json',
];
const USAGE_FIELDS = ['input_tokens', 'output_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens'];

const ENVIRONMENT = {
  // Safe mode still runs managed hooks.
  FORGE_DISABLE: '1',
  // Otherwise an @path in the user's words would attach that file.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
  CLAUDE_CODE_MAX_RETRIES: '0',
  MAX_STRUCTURED_OUTPUT_RETRIES: '1',
};

/** The user's own `claude -p`. */
export function claudeCli({ timeoutMs }: Connection): Provider {
  const run = (args: string[], input: string, env: Record<string, string | undefined>) =>
    execa('claude', args, {
      input,
      env: { ...ENVIRONMENT, ...env },
      cwd: tmpdir(),
      timeout: timeoutMs,
      killSignal: 'SIGKILL',
      reject: false,
    });
  const withoutKey = { ANTHROPIC_API_KEY: undefined };
  let hasLogin: boolean | undefined;

  return async ({ model, instructions, input, schema, maxTokens }) => {
    // Given both, the client silently bills the key instead of using the login.
    hasLogin ??=
      !process.env.ANTHROPIC_API_KEY ||
      parseObject((await run(['auth', 'status'], '', withoutKey)).stdout ?? '')?.loggedIn === true;
    const args = [
      ...FLAGS,
      `--model=${model}`,
      '--system-prompt',
      instructions,
      '--json-schema',
      JSON.stringify(schema),
    ];
    // Fixed text comes first, because a leading slash would run a command.
    const { stdout, timedOut, code } = await run(args, `Input:\n${input}`, {
      ...(hasLogin && withoutKey),
      CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(maxTokens),
    });
    if (timedOut) return { failure: TIMED_OUT, tokens: 0 };
    if (code === 'ENOENT')
      return {
        failure: {
          cause: '`claude` is not on the PATH',
          cure: 'Install Claude Code, or choose another provider.',
          lasting: true,
        },
        tokens: 0,
      };
    return answerIn(stdout);
  };
}

function answerIn(stdout: string): Answer {
  const result = parseObject(stdout);
  const tokens = USAGE_FIELDS.reduce((sum, field) => sum + (Number(asObject(result?.usage)?.[field]) || 0), 0);
  if (result?.structured_output) return { value: result.structured_output, tokens };
  if (result?.is_error === false) return parsed(String(result.result), tokens);
  if (typeof result?.api_error_status === 'number') return { failure: statusFailure(result.api_error_status), tokens };
  if (result && result.subtype !== 'success') return { failure: MALFORMED, tokens };
  return {
    failure: {
      cause: '`claude -p` failed',
      cure: 'Check that `claude -p hello` works, with version 2.1.169 or newer.',
    },
    tokens,
  };
}
