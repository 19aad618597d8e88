import hookList from '../../../hooks/hooks.json';
import { asObject, asText } from '../../lib/text/json';
import { JsonDocument, type JsonPath } from '../../lib/text/json-document';
import type { EmptyContainers } from '../../workspace/state';
import { EDIT_TOOLS } from '../payload';

export const LAUNCHER = '$HOME/.forge/launcher.cjs';

export interface Hook {
  event: string;
  subcommand: string;
  matcher?: string;
  handler: { type: 'command'; command: string; timeout: number };
}

export const WHOLE_FILE = '';

export function wantedHooks(guard: boolean): Hook[] {
  const hooks = Object.entries(hookList.hooks).flatMap(([event, groups]) =>
    groups.flatMap((group: { matcher?: string; hooks: { command: string; timeout: number }[] }) =>
      group.hooks.map(({ command, timeout }) => ({
        ...hookOf(event, command.slice(command.lastIndexOf('"') + 2), timeout),
        matcher: group.matcher,
      })),
    ),
  );
  const matcher = ['Bash', ...EDIT_TOOLS].join('|');
  return guard ? [...hooks, { ...hookOf('PreToolUse', 'guard', 10), matcher }] : hooks;
}

/** The second and third hook of a recall. Without them the first prints the best that fits in one. */
export function printsLaterPart({ subcommand }: Hook): boolean {
  return subcommand.startsWith('recall --part');
}

/** Silent for a teammate who has no Forge, or no Node. */
function hookOf(event: string, subcommand: string, timeout: number): Hook {
  const command = `f="${LAUNCHER}"; [ ! -f "$f" ] || ! command -v node >/dev/null || exec node "$f" ${subcommand}`;
  return { event, subcommand, handler: { type: 'command', command, timeout } };
}

export function missingHooks(json: string, hooks: Hook[]): Hook[] {
  return hooks.filter((hook) => !positionOf(json, hook));
}

/** Which of its event's groups holds it, and where in that group. */
export function positionOf(json: string, { event, handler }: Hook): [group: number, index: number] | undefined {
  return positionIn(new JsonDocument(json).valueAt(['hooks', event]), (command) => command === handler.command);
}

export function startEditing(json: string | undefined): { document: JsonDocument; empties: EmptyContainers } {
  const document = new JsonDocument(json?.trim() ? json : '{}\n');
  const isEmpty = json !== undefined && (!json.trim() || document.emptyAt([]));
  return { document, empties: isEmpty ? { [WHOLE_FILE]: json } : {} };
}

export function hasOwnHooks(json: string): boolean {
  return findOwnHandler(new JsonDocument(json)) !== undefined;
}

/** `json` is valid settings, or undefined if there is no file. */
export function addHooks(json: string | undefined, hooks: Hook[]): { json: string; empties: EmptyContainers } {
  const { document, empties } = startEditing(json);
  const original = new JsonDocument(json ?? '');
  for (const hook of missingHooks(document.text, hooks)) {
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
  for (let path = findOwnHandler(document); path; path = findOwnHandler(document)) {
    document.remove(path);
    const event = path.slice(0, 2);
    if (document.emptyAt(path.slice(0, -1))) document.remove(path.slice(0, 3));
    for (const container of [event, ['hooks']]) {
      if (!document.emptyAt(container)) break;
      const original = empties[container.join('.')];
      if (original) document.replace(container, original);
      else document.remove(container);
    }
  }
  return document.text !== json && document.emptyAt([]) ? empties[WHOLE_FILE] : document.text;
}

function findOwnHandler(document: JsonDocument): JsonPath | undefined {
  for (const [event, groups] of Object.entries(asObject(document.valueAt(['hooks'])) ?? {})) {
    const position = positionIn(groups, isOwnCommand);
    if (position) return ['hooks', event, position[0], 'hooks', position[1]];
  }
  return undefined;
}

/** Codex's are wrapped in a shell. */
function isOwnCommand(command: string): boolean {
  return ['', "sh -c '"].some((wrapper) => command.startsWith(`${wrapper}f="${LAUNCHER}";`));
}

function positionIn(groups: unknown, isWanted: (command: string) => boolean): [number, number] | undefined {
  for (const [position, group] of itemsOf(groups).entries()) {
    const index = itemsOf(asObject(group)?.hooks).findIndex((item) => isWanted(asText(asObject(item)?.command) ?? ''));
    if (index >= 0) return [position, index];
  }
  return undefined;
}

/** Malformed entries too, so that positions match the file's. */
function itemsOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}
