// The `/forge` command, which a user types to the agent and the prompt hook carries out.
import type { Place } from '../workspace/locate';
import type { HookResult } from './hook-output';
import type { HookPayload } from './payload';

// The plugin's skill also answers to its full name. A review is the agent's work, so it is an ordinary prompt.
const CHAT_COMMAND = /^\/forge(?::forge)?(?=\s|$)(?!\s+review(?:\s|$))/i;

/** What a host that has the command knows about it. */
export interface ChatSupport {
  /** Whether the client offers Forge's `/forge` in this project. */
  isOffered(place: Place): boolean;
  /** Whether the prompt calls something of the user's own that is also named `forge`. */
  isForAnotherSkill(place: Place, prompt: string): boolean;
  /** Whether a timer sent the prompt that this hook runs for. */
  isScheduled(transcriptPath: string): Promise<boolean>;
}

export interface ChatRequest {
  place: Place;
  /** The folder that the client was started in. */
  startFolder: string;
  payload: HookPayload & { sessionId: string };
  prompt: string;
}

/** What dist/chat.cjs exports. It never rejects. */
export type AnswerChatCommand = (request: ChatRequest) => Promise<HookResult>;

export function isChatCommand(prompt: string): boolean {
  return prompt.startsWith('/') && CHAT_COMMAND.test(prompt);
}

/** What follows the command's name. */
export function stripCommandName(prompt: string): string {
  return prompt.replace(CHAT_COMMAND, '').trim();
}
