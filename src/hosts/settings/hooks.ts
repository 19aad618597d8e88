// Adds Forge's hooks to a JSON settings file in the layout that Claude Code and Codex share, and takes them out.
import hookList from '../../../hooks/hooks.json';
import { asObject, asText } from '../../lib/text/json';
import { JsonDocument, type JsonPath } from '../../lib/text/json-document';
import type { EmptyContainers } from '../../workspace/state';
import { EDIT_TOOLS } from '../payload';
import { finishRemoval, pruneIfEmpty, startEditing } from './entries';

const LAUNCHER = '$HOME/.forge/launcher.cjs';
const IGNORE_FAILURE = ' 2>/dev/null || :';
/** Claude Code shows these events' command lines after a manual compaction. */
const COMPACTION_EVENTS = ['PreCompact', 'PostCompact'];
/** As silent as the usual command, and half as long, but it starts Node even for a teammate who has no Forge. */
const SHORT_CAPTURE = `node "${LAUNCHER}" capture${IGNORE_FAILURE}`;

export interface Hook {
  event: string;
  subcommand: string;
  matcher?: string;
  handler: { type: 'command'; command: string; timeout: number };
}

/** The plugin's hooks from hooks/hooks.json, with commands that run the launcher instead. */
export function listHooks(guard: boolean): Hook[] {
  const hooks = Object.entries(hookList.hooks).flatMap(([event, groups]) =>
    groups.flatMap((group: { matcher?: string; hooks: { command: string; timeout: number }[] }) =>
      group.hooks.map(({ command, timeout }) => ({
        ...makeHook(event, command.slice(command.lastIndexOf('"') + 2).replace(IGNORE_FAILURE, ''), timeout),
        matcher: group.matcher,
      })),
    ),
  );
  const matcher = ['Bash', ...EDIT_TOOLS].join('|');
  return guard ? [...hooks, { ...makeHook('PreToolUse', 'guard', 10), matcher }] : hooks;
}

/** Whether it prints the second or third part of a brief. Without those, the first hook prints a shorter brief. */
export function isLaterBriefPart({ subcommand }: Hook): boolean {
  return subcommand.startsWith('recall --part');
}

/** The command is silent for a teammate who has no Forge, or no Node. */
export function buildLauncherCommand(subcommand: string): string {
  return `f="${LAUNCHER}"; [ ! -f "$f" ] || ! command -v node >/dev/null || exec node "$f" ${subcommand}`;
}

function makeHook(event: string, subcommand: string, timeout: number): Hook {
  return { event, subcommand, handler: { type: 'command', command: buildLauncherCommand(subcommand), timeout } };
}

export function findMissingHooks(json: string, hooks: Hook[]): Hook[] {
  return hooks.filter((hook) => !findHookPosition(json, hook));
}

/** Which of its event's groups holds it, and where in that group. */
export function findHookPosition(json: string, { event, handler }: Hook): [group: number, index: number] | undefined {
  const accepted = [handler.command, ...(COMPACTION_EVENTS.includes(event) ? [SHORT_CAPTURE] : [])];
  return findInGroups(new JsonDocument(json).valueAt(['hooks', event]), (command) => accepted.includes(command));
}

/**
 * Gives the compaction hooks their short command. The client runs a hook that is in two files once only if its commands
 * are equal, so one that is long in `otherJson` is made long here too.
 */
export function shortenCompactionHooks(json: string, otherJson = ''): string {
  const document = new JsonDocument(json);
  for (const hook of listHooks(false).filter(({ event }) => COMPACTION_EVENTS.includes(event))) {
    const { event, handler } = hook;
    const position = findHookPosition(document.text, hook);
    if (!position) continue;
    const otherGroups = new JsonDocument(otherJson).valueAt(['hooks', event]);
    const wanted = findInGroups(otherGroups, (command) => command === handler.command)
      ? handler.command
      : SHORT_CAPTURE;
    const path = ['hooks', event, position[0], 'hooks', position[1], 'command'];
    if (document.valueAt(path) !== wanted) document.replace(path, JSON.stringify(wanted));
  }
  return document.text;
}

export function hasForgeHooks(json: string): boolean {
  return findForgeHandler(new JsonDocument(json)) !== undefined;
}

/** `json` is valid settings, or undefined if there is no file. */
export function addHooks(json: string | undefined, hooks: Hook[]): { json: string; empties: EmptyContainers } {
  const { document, empties } = startEditing(json);
  const original = new JsonDocument(json ?? '');
  for (const hook of findMissingHooks(document.text, hooks)) {
    const { event, matcher, handler } = hook;
    for (const path of [['hooks'], ['hooks', event]]) {
      const empty = original.emptyAt(path);
      if (empty) empties[path.join('.')] = empty;
    }
    if (!document.valueAt(['hooks'])) document.append([], {}, 'hooks');
    if (!document.valueAt(['hooks', event])) document.append(['hooks'], [], event);
    document.append(['hooks', event], { matcher, hooks: [handler] });
  }
  return { json: document.text, empties };
}

/** Undefined if nothing is left of a file that init created. */
export function removeHooks(json: string, empties: EmptyContainers): string | undefined {
  const document = new JsonDocument(json);
  for (let path = findForgeHandler(document); path; path = findForgeHandler(document)) {
    document.remove(path);
    if (document.emptyAt(path.slice(0, -1))) document.remove(path.slice(0, 3));
    pruneIfEmpty(document, path.slice(0, 2), (container) => empties[container.join('.')]);
  }
  return finishRemoval(document, json, empties);
}

function findForgeHandler(document: JsonDocument): JsonPath | undefined {
  for (const [event, groups] of Object.entries(asObject(document.valueAt(['hooks'])) ?? {})) {
    const position = findInGroups(groups, isForgeCommand);
    if (position) return ['hooks', event, position[0], 'hooks', position[1]];
  }
  return undefined;
}

/** Codex's commands are wrapped in `sh -c`. */
function isForgeCommand(command: string): boolean {
  return (
    command === SHORT_CAPTURE || ['', "sh -c '"].some((wrapper) => command.startsWith(`${wrapper}f="${LAUNCHER}";`))
  );
}

function findInGroups(groups: unknown, isWanted: (command: string) => boolean): [number, number] | undefined {
  for (const [position, group] of asArray(groups).entries()) {
    const index = asArray(asObject(group)?.hooks).findIndex((item) => isWanted(asText(asObject(item)?.command) ?? ''));
    if (index >= 0) return [position, index];
  }
  return undefined;
}

/** Keeps malformed items, so that positions match the file's. */
function asArray(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}
