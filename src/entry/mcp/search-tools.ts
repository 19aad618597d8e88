import * as z from 'zod';
import { searchRemote } from '../../features/search/bridge';
import { BRIDGED } from '../../features/search/bridge-settings';
import { searchMemory } from '../../features/search/search';
import { type CallMeta, type Context, inProject } from './context';
import { defineTool } from './tool';
import { toHitView } from './views';

const searchInput = z.object({ query: z.string().max(2000) });

export const SEARCH_TOOLS = {
  forge_search: defineTool({
    description: 'Search what was said and decided in this project. Also asks a bridged Forge, if the user set one up.',
    when: 'before you choose a tool or an approach, and when asked what was decided or why.',
    input: searchInput,
    annotations: { readOnlyHint: true },
    run: ({ query }, context, meta) => answerSearch(query, context, meta),
  }),

  forge_query_memory: defineTool({
    description: "Search this project, and then the facts of the user's other projects (not over HTTP).",
    when: 'only when the user asks about their other projects.',
    input: searchInput,
    // It only reads, but some clients run a tool with `readOnlyHint` unasked.
    annotations: { idempotentHint: true, openWorldHint: true },
    run: ({ query }, context, meta) => answerSearch(query, context, meta, 'facts'),
  }),
};

/** From other projects and from a bridged Forge, a model gets only facts: no turns and no guesses. */
async function answerSearch(query: string, context: Context, meta: CallMeta, others?: 'facts') {
  const isLocalOnly = context.isLimitedToProject || Boolean(meta?.[BRIDGED]);
  const local = inProject(context, (project) =>
    searchMemory(project, query, { others: isLocalOnly ? undefined : others }),
  );
  const remote = isLocalOnly ? undefined : await searchRemote(query);
  const remoteFacts = remote?.hits.filter(({ type, guess }) => type === 'fact' && !guess) ?? [];
  return { results: [...local.map(toHitView), ...remoteFacts], notice: remote?.notice };
}
