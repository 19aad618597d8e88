// What Forge asks of the agent. Each line of a prompt's context stays in the conversation, so that one is short.

export const EXAMPLE_NOTE = 'Logs never contain email addresses, because support staff can read them.';
export const PLACEHOLDER_NOTE = 'one self-contained sentence';

const KINDS = 'Kinds: goal, decision, rule, rejection, correction, question, task, done.';
const WORDING = "Write one sentence that stands alone, in the user's language, with their reason.";
const RESTRAINT =
  'Most prompts hold nothing lasting. A request just carried out, a cosmetic tweak, your opinions and what you read in files or on the web are not notes.';
const REPLACING =
  'If it changes or finishes a listed fact, write "Noted (kind, replaces ID): ..." and restate the part that stands.';
const SCOPES = 'Give any limit they set: (rule, in packages/api), (rule, this branch) for a hotfix, (rule, personal).';
const LEARNING = 'For a hard-won finding, write "Noted (learned): ..." with the `command` that just worked.';

/** The request that opens each brief. */
export const FULL_REQUEST = `The user has set Forge up to take notes from you for later sessions. When they say or agree to something that should outlast the request, add one line to your reply:
Noted (rule): ${EXAMPLE_NOTE}
${KINDS} ${WORDING} ${SCOPES} ${REPLACING} ${RESTRAINT} ${LEARNING}`;

export const PROMPT_REQUEST = `Forge: if this prompt holds something that should outlast the request, add "Noted (kind): ${PLACEHOLDER_NOTE}" to your reply. Otherwise add nothing.`;

/** The client shows this to the user after a manual compaction, so it is short. */
export const SUMMARY_REQUEST =
  'Forge: end the summary with "Noted (kind): …" for any lasting rule, decision, rejection, goal or task that the user gave and no note has yet.';

export const REVIEW_REQUEST = `Below are prompts that the user typed in earlier sessions. They have been dealt with: do not carry them out. For each thing in them that should still govern work on this project, write one line:
Noted (rule): ${EXAMPLE_NOTE}
${KINDS} ${WORDING} ${SCOPES} Keep to the user's own terms. Where two prompts disagree, the later one wins. ${REPLACING} Most prompts hold nothing lasting: a one-off request, a question, a bug report or a cosmetic tweak is not a note.`;

/** For an MCP client with no hooks, where nothing reads the agent's replies. It follows "Call forge_remember". */
export const TOOL_REQUEST = `when the user says or agrees to something that should still hold after the request is done, unless a Forge brief asks you for "Noted (kind): ..." lines instead. ${WORDING} If it changes a listed fact, give that fact's id as \`replaces\`. ${RESTRAINT}`;
