export const PROVIDERS = ['anthropic', 'openai', 'openai-compatible', 'claude-cli'] as const;
export type ProviderName = (typeof PROVIDERS)[number];

export interface Connection {
  provider: ProviderName;
  apiKey: string | undefined;
  baseUrl: string | undefined;
  timeoutMs: number;
  /** Where `claude -p` gets a folder to run in. */
  privateFolder: string;
  /** The variables that the repository has set, which `claude -p` does not inherit. */
  withheldVariables: string[];
}

export interface Question {
  model: string;
  instructions: string;
  input: string;
  /** The JSON Schema of the answer. */
  schema: Record<string, unknown>;
  maxTokens: number;
}

export interface Failure {
  /** Never the server's own message, which may repeat the key. */
  cause: string;
  cure: string;
  /** Trying again soon will not help. */
  lasting?: true;
  /** No request will succeed until the user has paid or changed the model. */
  needsUser?: true;
  retryAfterMs?: number;
}

/** `value` is not yet validated. */
export type Answer = { tokens: number } & ({ value: unknown } | { failure: Failure });

/** Makes one request, with no retry of its own, so that every call counts against the daily cap. Never rejects. */
export type Provider = (question: Question) => Promise<Answer>;
