// Which words of a user's message a person typed. The plugin's payloads and the database have the same parts.
import { asObject, asObjects, asText, type JsonObject } from '../../lib/text/json';
import { extractTypedText } from '../authorship';

// `opencode run` puts quotes around an argument that has a space in it. Piped input follows on the next line.
const QUOTED_ARGUMENT = /^"(.*?)(?<!\\)"/s;

/** `opencode run` starts its sessions with a rule that the agent may not ask questions. */
export function isHeadlessSession(permissionRules: unknown): boolean {
  return asObjects(permissionRules).some(({ permission, action }) => permission === 'question' && action === 'deny');
}

export function readPrompt(parts: JsonObject[], isHeadless: boolean): string | undefined {
  const typed = parts.filter(({ type, synthetic, ignored }) => type === 'text' && !synthetic && !ignored);
  const command = typed.map(({ metadata }) => asText(asObject(metadata)?.typedCommand)).find(Boolean);
  const text = command ?? typed.flatMap((part) => asText(part.text) ?? []).join('\n');
  return extractTypedText(isHeadless ? unquote(text) : text);
}

function unquote(text: string): string {
  const [quoted = '', argument = ''] = QUOTED_ARGUMENT.exec(text) ?? [];
  const rest = text.slice(quoted.length);
  return /^(?:\n|$)/.test(rest) ? argument.replaceAll('\\"', '"') + rest : text;
}
