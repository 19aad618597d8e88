// Small checks for the JSON that hooks read, where loading a schema library would take too long.

/** The limit on a hook's input and on one line of a transcript. Parsing takes several times this in memory. */
export const MAX_JSON_BYTES = 4_000_000;

export type JsonObject = Record<string, unknown>;

export function asObject(value: unknown): JsonObject | undefined {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as JsonObject) : undefined;
}

export function asText(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function asObjects(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(asObject) : [];
}

export function parseObject(text: string): JsonObject | undefined {
  try {
    return asObject(JSON.parse(text.charCodeAt(0) === 0xfeff ? text.slice(1) : text));
  } catch {
    return undefined;
  }
}
