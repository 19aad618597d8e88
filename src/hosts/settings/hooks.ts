// Adds Forge's hooks to a JSON settings file in the layout that Claude Code and Codex share, and takes them out.
import hookList from '../../../hooks/hooks.json';
import { asObject, asText } from '../../lib/text/json';
import { JsonDocument, type JsonPath } from '../../lib/text/json-document';
import type { EmptyContainers } from '../../workspace/state';
import { EDIT_TOOLS } from '../payload';
import { buildLauncherCommand, buildShCommand, buildShortCommand, isForgeCommand } from './commands';
import { finishRemoval, pruneIfEmpty, startEditing } from './entries';

/** Claude Code shows these events' command lines after a manual compaction. */
const COMPACTION_EVENTS = ['PreCompact', 'PostCompact'];
const GUARDED_TOOLS_WITHOUT_POWERSHELL = ['Bash', ...EDIT_TOOLS].join('|');
const SUBCOMMAND = /(?<=plugin\.cjs" )[a-z-]+(?: --part \d)?/;

export interface Hook {
  event: string;
  subcommand: string;
  matcher?: string;
  handler: { type: 'command'; command: string; commandWindows?: string; timeout: number };
}

/** The plugin's hooks from hooks/hooks.json, with commands that run the launcher instead. */
export function listHooks(guard: boolean): Hook[] {
  const hooks = Object.entries(hookList.hooks).flatMap(([event, groups]) =>
    groups.flatMap((group: { matcher?: string; hooks: { command: string; timeout: number }[] }) =>
      group.hooks.map(({ command, timeout }) => ({
        ...makeHook(event, SUBCOMMAND.exec(command)?.[0] ?? '', timeout),
        matcher: group.matcher,
      })),
    ),
  );
  const matcher = ['Bash', 'PowerShell', ...EDIT_TOOLS].join('|');
  return guard ? [...hooks, { ...makeHook('PreToolUse', 'guard', 10), matcher }] : hooks;
}

/** Whether it prints the second or third part of a brief. Without those, the first hook prints a shorter brief. */
export function isLaterBriefPart({ subcommand }: Hook): boolean {
  return subcommand.startsWith('recall --part');
}

function makeHook(event: string, subcommand: string, timeout: number): Hook {
  const command = (COMPACTION_EVENTS.includes(event) ? buildShortCommand : buildLauncherCommand)(subcommand);
  return { event, subcommand, handler: { type: 'command', command, timeout } };
}

export function findMissingHooks(json: string, hooks: Hook[]): Hook[] {
  return hooks.filter((hook) => !findHookPosition(json, hook));
}

/** Which of its event's groups holds it, and where in that group. */
export function findHookPosition(json: string, hook: Hook): [group: number, index: number] | undefined {
  const groups = new JsonDocument(json).valueAt(['hooks', hook.event]);
  return findInGroups(groups, (command) => command === hook.handler.command) ?? findShOnlyHook(json, hook);
}

/** Earlier releases wrote commands that only sh can run. */
function findShOnlyHook(json: string, { event, subcommand }: Hook): [group: number, index: number] | undefined {
  const groups = new JsonDocument(json).valueAt(['hooks', event]);
  return findInGroups(groups, (command) => command === buildShCommand(subcommand));
}

/**
 * Gives the hooks that are there today's commands, and leaves the rest of each entry. The client runs a hook that is in
 * two files once only if its commands are equal, so one that is for sh alone in `otherJson` is made so here too.
 */
export function upgradeHooks(json: string, hooks: Hook[], otherJson = ''): string {
  const document = new JsonDocument(json);
  for (const hook of hooks) {
    const position = findHookPosition(document.text, hook);
    if (!position) continue;
    const group = ['hooks', hook.event, position[0]];
    const handler = [...group, 'hooks', position[1]];
    const command = findShOnlyHook(otherJson, hook) ? buildShCommand(hook.subcommand) : hook.handler.command;
    if (document.valueAt([...handler, 'command']) !== command)
      document.replace([...handler, 'command'], JSON.stringify(command));
    const { commandWindows } = hook.handler;
    if (commandWindows && document.valueAt([...handler, 'commandWindows']) === undefined)
      document.append(handler, commandWindows, 'commandWindows');
    if (hook.matcher && document.valueAt([...group, 'matcher']) === GUARDED_TOOLS_WITHOUT_POWERSHELL)
      document.replace([...group, 'matcher'], JSON.stringify(hook.matcher));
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
