// Decides which words of a prompt a person typed, and whether a script sent it, for hooks, transcripts and MCP alike.

/** How the client starts its notice that a hook has refused a prompt. */
export const BLOCKED_OPENING = 'UserPromptSubmit operation blocked by hook';

/** The element around a message that Forge submits to an agent that it has launched. */
export const MESSAGE_TAG = 'forge-message';

// A prompt that starts with one of these was written by a client, all of it.
const MACHINE_OPENINGS = [
  '<task-notification',
  '<teammate-message',
  '<local-command-',
  '<bash-',
  '<command-name>',
  '<user-prompt-submit-hook',
  '[Request interrupted by user',
  '[Image: ',
  'Implement the following plan:',
  'This session is being continued from a previous conversation',
  'Base directory for this skill:',
  'Stop hook feedback:',
  'Another Claude session sent a message',
  BLOCKED_OPENING,
  // Codex sends these for /init, for /review and to carry out a plan.
  'Generate a file named AGENTS.md that serves as',
  'Review the current code changes (staged, unstaged',
  "Review the code changes against the base branch '",
  'Review the code changes introduced by commit ',
  'A previous agent produced the plan below',
  'PLEASE IMPLEMENT THIS PLAN:',
  // Copilot sends these for a background command, a skill, autopilot and /init.
  '<system_notification>',
  'The user explicitly invoked the "/',
  'You have not yet marked the task as complete',
  'Analyze this codebase and create a .github/copilot-instructions.md',
];

// Elements that hold a host's instructions, an editor's context or somebody else's message.
const WRAPPER_NAMES = [
  'system[-_](?:reminder|instructions?|prompt|message|context)',
  'ide_\\w{1,30}',
  '(?:agent|teammate|cross-session)-message',
  'task-notification',
  '(?:environment|hook)_context',
  'user_instructions',
  'channel',
  MESSAGE_TAG,
];
const WRAPPER_TAG = new RegExp(`<(${WRAPPER_NAMES.join('|')})(\\s[^<>]{0,2000})?>`, 'g');

/** Returns the part of a prompt that the person typed, or undefined if there is none. */
export function extractTypedText(prompt: string): string | undefined {
  if (hasMachineOpening(prompt.trimStart())) return undefined;
  const text = stripWrappers(unwrapForgeMessages(prompt)).trim();
  if (text.startsWith('<command-message>')) return rebuildSlashCommand(text);
  return text && !hasMachineOpening(text) ? text : undefined;
}

/** Whether a program drives the client. Editors and the desktop app use the SDK too, under entry points of their own. */
export function isHeadlessClient(entrypoint: string | undefined, promptSource: unknown): boolean {
  if (entrypoint && entrypoint !== 'cli') return /^sdk|^mcp$|github-action/.test(entrypoint);
  return promptSource === 'sdk';
}

/** Claude Code marks Forge's message as a paste, and an adapter may have cut its opening tag off with other context. */
function unwrapForgeMessages(prompt: string): string {
  const end = prompt.indexOf(`</${MESSAGE_TAG}>`);
  if (end < 0) return prompt;
  const opening = prompt.lastIndexOf(`<${MESSAGE_TAG}`, end) < 0 ? `<${MESSAGE_TAG}>` : '';
  const paste = '</?pasted_content id="\\w{1,40}">';
  const besideMessage = new RegExp(`${paste}\\s*(?=<${MESSAGE_TAG})|(</${MESSAGE_TAG}>)\\s*${paste}`, 'g');
  return opening + prompt.replace(besideMessage, '$1');
}

function hasMachineOpening(text: string): boolean {
  return MACHINE_OPENINGS.some((opening) => text.startsWith(opening));
}

/** A transcript holds a custom slash command as tags, while the hook got it as `/name arguments`. */
function rebuildSlashCommand(text: string): string | undefined {
  const name = readElement(text, 'command-name');
  return name && `${name} ${readElement(text, 'command-args') ?? ''}`.trim();
}

/** The text inside the first `<tag>`, up to the end if it is never closed. */
export function readElement(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  if (start < 0) return undefined;
  const end = text.indexOf(`</${tag}>`, start);
  return text.slice(start + tag.length + 2, end < 0 ? undefined : end).trim();
}

function stripWrappers(text: string): string {
  if (!text.includes('<')) return text;
  const unclosed = new Set<string>();
  let [kept, from, hasTyped] = ['', 0, false];
  for (const { 1: name = '', 2: attributes, index } of text.matchAll(WRAPPER_TAG)) {
    if (index < from) continue;
    const before = text.slice(from, index);
    hasTyped ||= /\S/.test(before);
    // An RSS feed has a <channel> too.
    if (name === 'channel' && hasTyped && !attributes) continue;
    const close = `</${name}>`;
    const end = unclosed.has(name) ? -1 : text.indexOf(close, index);
    if (end >= 0) [kept, from] = [kept + before, end + close.length];
    // A tag that is only mentioned, and never closed, is part of what the user wrote.
    else if (hasTyped || (name === 'channel' && !attributes)) unclosed.add(name);
    else return '';
  }
  return kept + text.slice(from);
}
