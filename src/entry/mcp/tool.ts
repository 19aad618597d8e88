import type { ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import type * as z from 'zod';
import { Refusal } from '../../lib/errors';
import type { CallMeta, Context } from './context';

export interface Tool<Input = unknown> {
  /** A sentence or two: what it does, and when to choose it over the tools that resemble it. */
  description: string;
  /** Completes "Call <tool> ..." in the server's instructions. Only for a tool that the agent is to call unasked. */
  when?: string | ((context: Context) => string);
  input: z.ZodType<Input>;
  annotations?: ToolAnnotations;
  /** Over HTTP it is off unless FORGE_MCP_TOOLS names it. */
  isOptInOverHttp?: true;
  run(input: Input, context: Context, meta: CallMeta): object | Promise<object>;
}

/** Lets TypeScript infer the input of `run` from the schema. */
export const defineTool = <Input>(definition: Tool<Input>): Tool => definition;

export function requireArgument<Value>(value: Value | undefined, name: string): Value {
  if (value === undefined) throw new Refusal(`\`${name}\` is missing`, 'Call again with it.');
  return value;
}
