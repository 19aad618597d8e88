// Finds why a client would reject a JSON settings file, and on which line.
import { findNodeAtLocation, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import * as z from 'zod/mini';

export interface SettingsProblem {
  line: number;
  cause: string;
}

// Schemas whose messages follow the path of the value: "permissions.allow must be an array".
export const text = z.string('must be a string');
export const arrayOf = (item: z.ZodMiniType) => z.array(item, 'must be an array');
export const objectWith = (shape: Record<string, z.ZodMiniType> = {}) => z.looseObject(shape, 'must be an object');
export const optionalKeys = (keys: string[], type: z.ZodMiniType) =>
  Object.fromEntries(keys.map((key) => [key, z.optional(type)]));

export function lineAt(source: string, offset: number): number {
  return source.slice(0, offset).split('\n').length;
}

export function findJsonProblem(json: string, schema: z.ZodMiniType): SettingsProblem | undefined {
  if (json.trim() === '') return undefined;
  const errors: ParseError[] = [];
  const tree = parseTree(json, errors, { disallowComments: true });
  if (errors[0]) return describeSyntaxError(json, errors[0]);
  const issue = schema.safeParse(JSON.parse(json)).error?.issues[0];
  if (!issue) return undefined;
  const path = issue.path.filter((step) => typeof step !== 'symbol');
  const node = tree && (findNodeAtLocation(tree, path) ?? findNodeAtLocation(tree, path.slice(0, -1)));
  return { line: lineAt(json, node?.offset ?? 0), cause: `${path.join('.') || 'the top level'} ${issue.message}` };
}

function describeSyntaxError(json: string, { error, offset }: ParseError): SettingsProblem {
  const before = json.slice(0, offset).trimEnd();
  if (before.endsWith(',') && /[\]}]/.test(json.charAt(offset)))
    return { line: lineAt(json, before.length), cause: 'a trailing comma is not allowed' };
  const words = printParseErrorCode(error)
    .replace(/(?<=.)[A-Z]/g, ' $&')
    .toLowerCase();
  const cause = words === 'invalid comment token' ? 'a comment is not allowed' : `invalid JSON (${words})`;
  return { line: lineAt(json, offset), cause };
}
