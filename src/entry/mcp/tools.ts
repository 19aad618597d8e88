import { dirname } from 'node:path';
import * as z from 'zod';
import { isDate } from '../../facts/extract/due-date';
import { KIND_NAMES, PRIORITIES, parseKind, TASK_STATES } from '../../facts/facts';
import { normaliseId, UnclearHint } from '../../facts/find';
import { TOOL_REQUEST } from '../../facts/notes/request';
import { readFacts } from '../../features/browse/read';
import { endRelayedSession, relayTurn } from '../../features/capture/relay';
import { addTask, retireFact, saveNote } from '../../features/edit/by-agent';
import { approveFact } from '../../features/edit/by-user';
import { updateTask } from '../../features/edit/task';
import { captureAndQueueForModel } from '../../features/model/start-worker';
import { buildBrief } from '../../features/recall/recall';
import { applyReview, formatBatch, openReviewBatch } from '../../features/review/backlog';
import { startMemory } from '../../features/setup/init';
import { currentHost } from '../../hosts/hosts';
import { Refusal } from '../../lib/errors';
import { END_REASONS } from '../../store/turn';
import { findPlace } from '../../workspace/locate';
import { nameOf } from '../../workspace/open';
import { inProject } from './context';
import { HANDOFF_TOOLS } from './handoff-tools';
import { SEARCH_TOOLS } from './search-tools';
import { defineTool, requireArgument, type Tool } from './tool';
import { takeWhileFitting, toChangeView, toFactView, toReviewView } from './views';
import { WORKLIST_TOOLS } from './worklist-tools';

const TOOLS: Record<string, Tool> = {
  forge_init: defineTool({
    description: "Start or resume this project's memory, and get its brief. Not needed if you already have the brief.",
    // The plugin is on in every project, and memory is the user's choice in each.
    when: ({ cwd }) =>
      currentHost().runsInEveryProject && !findPlace(cwd)
        ? 'only if the user asks to turn Forge on: it is off in this project, and no other tool works until then.'
        : 'at the start, unless a Forge brief is already in your context.',
    input: z.object({ projectName: z.string().optional() }),
    annotations: { idempotentHint: true },
    run({ projectName }, context) {
      const { cwd } = context;
      const resumed = findPlace(cwd) !== undefined;
      // Some desktop clients start their servers in the root folder.
      if (!resumed && dirname(cwd) === cwd)
        throw new Refusal('the server was started in the root folder', 'Start it with --project <folder>.');
      if (!resumed) startMemory(cwd, projectName);
      return inProject(context, (project) => {
        if (!resumed) currentHost().saveRun?.(project);
        const brief = project.db.read(() => buildBrief(project, 'start')).text;
        return { project: nameOf(project), resumed, brief };
      });
    },
  }),

  forge_process_turn: defineTool({
    description: 'Record a message word for word, only where no Forge hooks run. To save one fact, use forge_remember.',
    when: () =>
      `with each user message, unless Forge's hooks run (as they do ${currentHost().whereHooksRun}). Heed its notices.`,
    input: z.object({
      text: z.string(),
      speaker: z.enum(['user', 'system']).default('user').describe('system: your own words'),
    }),
    run: ({ text, speaker }, context, meta) =>
      inProject(context, (project) => {
        const statedSpeaker = speaker === 'user' ? 'user' : 'agent';
        const turn = captureAndQueueForModel(project, () =>
          relayTurn(project, text, statedSpeaker, context.hooks(meta)),
        );
        const stated = turn.facts.filter(({ event }) => event === 'added' || event === 'repeated');
        return {
          classification: [...new Set(stated.map(({ fact }) => fact.kind))],
          speaker: turn.speaker,
          stored: turn.stored,
          ...toChangeView(turn),
          toApprove: turn.toApprove.slice(0, 5).map(toFactView),
          memoryMatches: turn.matches.map(toFactView),
          notices: turn.notices,
          brief: turn.brief,
        };
      }),
  }),

  forge_approve: defineTool({
    description:
      'Mark a stored decision as decided, only when the user explicitly confirms it. Never on your own judgement.',
    input: z.object({ decisionHint: z.string().describe("the decision's id, or words that only it holds") }),
    annotations: { idempotentHint: true },
    run: ({ decisionHint }, context) =>
      inProject(context, (project) => {
        try {
          return { approved: true, ...toChangeView(approveFact(project, decisionHint)) };
        } catch (error) {
          if (!(error instanceof UnclearHint)) throw error;
          return { approved: false, reason: error.message, candidates: error.candidates.map(toFactView) };
        }
      }),
  }),

  forge_end_session: defineTool({
    description: 'Close the session when the user says that the work is over for now. The memory stays.',
    input: z.object({ reason: z.enum(END_REASONS).default('explicit_close') }),
    run: ({ reason }, context, meta) =>
      inProject(context, (project) => {
        const { relayed, hooked } = endRelayedSession(project, reason, context.hooks(meta));
        // Otherwise an agent could end the hooks' session, and then speak as the user.
        if (hooked && context.hooks(meta) === 'unknown') context.hooks = () => 'supported';
        return { ended: relayed || hooked, reason };
      }),
  }),

  ...SEARCH_TOOLS,

  forge_remember: defineTool({
    description:
      "Save, replace or retire a lasting fact, which is the user's only if it rests on their words. For work to do, use forge_task.",
    when: TOOL_REQUEST,
    input: z.object({
      text: z.string().optional().describe('one sentence that stands on its own'),
      kind: z.enum(KIND_NAMES).default('lesson'),
      reason: z.string().optional(),
      quote: z.string().optional().describe("the user's exact words, if they are not from their last few messages"),
      path: z.string().optional().describe('the folder that the user limited it to'),
      thisBranch: z.boolean().optional().describe('the user limited it to this branch, hotfix or spike'),
      personal: z.boolean().optional().describe("it is the user's own preference, not the team's"),
      replaces: z.string().optional().describe('id of the fact that it replaces'),
      retires: z.string().optional().describe('id of a fact that no longer holds; needs no text'),
    }),
    run: ({ text, retires, kind, path, thisBranch, personal, ...note }, context) =>
      inProject(context, (project) => {
        if (retires && note.replaces) throw new Refusal('`replaces` and `retires` were both given', 'Give one.');
        if (retires && !text) return toChangeView(retireFact(project, retires, note.quote));
        const replaces = note.replaces || retires || undefined;
        const saved = saveNote(project, {
          ...note,
          kind: parseKind(kind) ?? 'lesson',
          replaces,
          scope: { path: path || undefined, thisBranch: thisBranch || undefined, personal: personal || undefined },
          text: requireArgument(text, 'text'),
        });
        return { ...toChangeView(saved), notice: saved.notice };
      }),
  }),

  forge_task: defineTool({
    description: 'Add, list or update tasks that outlast the session. Not for the steps of the present request.',
    when: 'for work left for later, and when you start or finish such work.',
    input: z.object({
      action: z.enum(['add', 'list', 'update']),
      id: z.string().optional(),
      text: z.string().optional(),
      status: z.enum(TASK_STATES).optional().describe('update: the new status; list: only these'),
      priority: z.enum(PRIORITIES).optional(),
      due: z
        .string()
        .refine((due) => due === '' || isDate(due), 'Expected a real date, as YYYY-MM-DD')
        .optional()
        .describe('YYYY-MM-DD; empty clears it'),
      expected_status: z.enum(TASK_STATES).optional().describe('the status that you last saw; always give it'),
      force: z.boolean().optional().describe('update even if it has changed since'),
    }),
    run: ({ action, id, status, expected_status, force, ...fields }, context) =>
      inProject(context, (project) => {
        const showTask = (view: ReturnType<typeof toFactView>) => {
          context.lastSeenTaskStates.set(view.id, view.state);
          return { ...view, status: view.state, state: undefined };
        };
        if (action === 'list') {
          const found = readFacts(project, { kind: 'task', all: status !== undefined })
            .filter((fact) => !status || (fact.state === status && ['active', 'resolved'].includes(fact.status)))
            .reverse();
          const tasks = takeWhileFitting(found.map(toFactView)).map(showTask);
          return { tasks, leftOut: found.length - tasks.length };
        }
        const updateById = (taskId: string) => {
          const expected = expected_status ?? context.lastSeenTaskStates.get(normaliseId(taskId)) ?? 'pending';
          return updateTask(project, taskId, { ...fields, state: status }, force ? undefined : expected);
        };
        if (action === 'add' && status && status !== 'pending')
          throw new Refusal('a new task is pending', 'Add it without `status`, then update it.');
        const change =
          action === 'add'
            ? addTask(project, requireArgument(fields.text, 'text'), {
                priority: fields.priority,
                due: fields.due || undefined,
              })
            : updateById(requireArgument(id, 'id'));
        return { task: change.facts.map(({ fact }) => showTask(toFactView(fact)))[0] };
      }),
  }),

  forge_review: defineTool({
    description:
      'Get a batch of past prompts to take notes on, and hand in your notes on the last. Only when the user asks for a review of past sessions.',
    input: z.object({
      notes: z.string().optional().describe('"Noted (kind): ..." lines on the last batch, or "none". They close it'),
    }),
    run: ({ notes }, context) =>
      inProject(context, (project) => {
        // Some models send an empty string for an argument that they mean to leave out.
        const applied = notes?.trim() ? applyReview(project, notes) : undefined;
        const batch = openReviewBatch(project);
        return {
          ...(applied && toReviewView(applied.notes)),
          remaining: batch.remaining,
          batch: batch.prompts.length > 0 ? formatBatch(batch) : null,
        };
      }),
  }),

  ...WORKLIST_TOOLS,

  ...HANDOFF_TOOLS,
};

/** All of them, or those that FORGE_MCP_TOOLS names. A misspelt name is refused. */
export function selectTools(isOverHttp: boolean): [name: string, tool: Tool][] {
  const setting = process.env.FORGE_MCP_TOOLS?.trim();
  if (!setting) return Object.entries(TOOLS).filter(([, tool]) => !(isOverHttp && tool.isOptInOverHttp));
  const names = setting.split(/[\s,]+/).flatMap((name) => (name ? name.replace(/^(?:forge_)?/, 'forge_') : []));
  const unknown = names.find((name) => !(name in TOOLS));
  if (unknown)
    throw new Refusal(
      `FORGE_MCP_TOOLS names ${unknown}, which is no tool`,
      `Choose from ${Object.keys(TOOLS).join(', ')}.`,
    );
  return Object.entries(TOOLS).filter(([name]) => names.includes(name));
}
