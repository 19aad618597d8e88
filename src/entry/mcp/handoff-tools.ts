import * as z from 'zod';
import { addTask } from '../../features/edit/by-agent';
import { listAgents, sendMessage, stopAgent } from '../../features/handoff/agents';
import { resumeHandoff, startHandoff } from '../../features/handoff/handoff';
import { MAX_TIMEOUT_SECONDS } from '../../features/handoff/status';
import { listTargets } from '../../features/handoff/targets';
import { Refusal } from '../../lib/errors';
import { inProject } from './context';
import { defineTool, type Tool } from './tool';

const timeout = z.number().min(0).max(MAX_TIMEOUT_SECONDS).optional().describe('seconds');
// Many clients give up on a call after a minute.
const HANDOFF_SECONDS = 45;
const SEND_SECONDS = 15;
const REACHES_AN_AGENT = { destructiveHint: true, openWorldHint: true };

export const HANDOFF_TOOLS: Record<string, Tool> = {
  forge_handoff: defineTool({
    description: 'Start a second agent on a task, in its own worktree. Only when the user asks for one.',
    input: z.object({
      task: z.string().optional().describe('id or text'),
      agent: z.string().optional(),
      branch: z.string().optional(),
      resume: z.string().optional().describe('id of a hand-off to wait for again'),
      timeout,
    }),
    annotations: REACHES_AN_AGENT,
    isOptInOverHttp: true,
    run: ({ task, agent, branch, resume, timeout: timeoutSeconds = HANDOFF_SECONDS }, context) =>
      inProject(context, (project) => {
        if (resume && !task) return resumeHandoff(project, resume, timeoutSeconds);
        if (resume || !task) throw new Refusal('it needs either `task` or `resume`', 'Give one.');
        const choices = { task, agent: agent || undefined, branch: branch || undefined, timeoutSeconds };
        return startHandoff(project, { ...choices, addTask: (text) => addTask(project, text, {}) });
      }),
  }),

  forge_send: defineTool({
    description: 'Message an agent that forge_handoff started. If it is busy, the message is submitted later.',
    input: z.object({ id: z.string(), message: z.string(), timeout }),
    annotations: REACHES_AN_AGENT,
    isOptInOverHttp: true,
    run: ({ id, message, timeout = SEND_SECONDS }, context) =>
      inProject(context, (project) => sendMessage(project, id, message, timeout)),
  }),

  forge_agents: defineTool({
    description: 'Check on or stop the agents that forge_handoff started, or list the targets that it can start.',
    input: z.object({ action: z.enum(['list', 'targets', 'stop']).default('list'), id: z.string().optional() }),
    run: ({ action, id = '' }, context) =>
      inProject<object>(context, (project) => {
        if (action === 'stop') return stopAgent(project, id);
        return action === 'list' ? { agents: listAgents(project) } : { targets: listTargets(project) };
      }),
  }),
};
