// Reads what stands in a note's brackets, as in "Noted (rule, in packages/api, replaces k3f9x)".

import { type Kind, parseKind } from '../facts';

/** The limits that a note claims. They are checked against the user's words, as its text is. */
export interface ClaimedScope {
  /** As the agent wrote it. */
  path?: string;
  thisBranch?: true;
  personal?: true;
}

export interface NoteLabel {
  /** `done` closes a task or a question, or withdraws a fact. `learned` is the agent's own finding. */
  kind: Kind | 'done' | 'learned';
  /** The id of the fact that it changes or finishes. */
  replaces?: string;
  scope?: ClaimedScope;
}

const REPLACES = /(?<![\w/-])(?:replac|supersed|clos|withdraw)[a-z]*[\s:：=]*[[#`【]*([a-z0-9]{5})\b[\]`】]*/i;
const BARE_ID = /(?<![\w/])[[#]([a-z0-9]{5})\b\]?/i;
const BRANCH =
  /(?<![\w/.-])(?:branch(?:-(?:only|specific|scoped))?|(?:this|current)[ _-](?:branch|hotfix|spike|worktree|pr)|(?:hotfix|spike) only)(?![\w/.-])/i;
// The name of a branch looks like a path: "branch hotfix/login", "the hotfix/login branch".
const NAMED_BRANCH = /(?<![\w/.-])branch[ :：=]+\S*\/\S+|\S*\/\S+ branch\b/i;
const PERSONAL =
  /(?<![\w/.-])(?:personal(?:ly)?|private|(?:just|only|for) me|(?:me|user) only|user preference|global(?:ly)?|everywhere|(?:all|every) (?:my )?projects?)(?![\w/.-])/i;
const PATH_AFTER_WORD =
  /(?:^|\s)(?:(?:in|inside|within|under|for) +|(?:path|folder|dir|directory|scope) *[:：= ] *)(?:the +)?(`[^`]+`|"[^"]+"|\S+)/i;
const BARE_PATH = /(?:^|\s)(\S*[/\\]\S*)/;
const WHOLE_PROJECT = /^(?:the|this|only|all|whole|entire|general|now|repo|repository|project|codebase|team)$/i;

export function parseLabel(label: string): NoteLabel | undefined {
  // Most labels are only a kind, and then none of the patterns has to be compiled.
  const onlyKind = parseNoteKind(label);
  if (onlyKind) return { kind: onlyKind };
  const mention = REPLACES.exec(label) ?? BARE_ID.exec(label);
  const rest = label.replace(mention?.[0] ?? '', '');
  // The kind comes first, or after a word for its scope: "personal rule".
  const [, before = '', name = '', after = ''] = /^\W*((?:personal|global|branch) +)?([a-z]+)(.*)$/i.exec(rest) ?? [];
  const kind = parseNoteKind(name.toLowerCase());
  if (!kind) return undefined;
  const scope: ClaimedScope = Object.assign({}, ...[before, ...after.split(/[,;|，、；]| - /)].map(parseLimit));
  const replaces = mention?.[1]?.toLowerCase();
  return { kind, ...(replaces && { replaces }), ...(Object.keys(scope).length > 0 && { scope }) };
}

function parseNoteKind(name: string): NoteLabel['kind'] | undefined {
  if (['learned', 'learnt', 'learning', 'finding'].includes(name)) return 'learned';
  return name === 'done' ? name : parseKind(name);
}

function parseLimit(words: string): ClaimedScope {
  if (!words.trim()) return {};
  const [isBranch, isPersonal] = [BRANCH.test(words), PERSONAL.test(words)];
  const rest = words.replace(NAMED_BRANCH, '').replace(BRANCH, '').replace(PERSONAL, '');
  const written = PATH_AFTER_WORD.exec(rest)?.[1] ?? BARE_PATH.exec(rest)?.[1];
  const path = written?.replace(/^[`"'*]+|[`"'*]+$/g, '');
  return {
    ...(path && !WHOLE_PROJECT.test(path) && { path }),
    ...(isBranch && { thisBranch: true }),
    ...(isPersonal && { personal: true }),
  };
}
