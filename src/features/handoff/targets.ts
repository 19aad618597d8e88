// The agents that a task can be handed to: the hosts on the PATH, and the user's own in agents.json.
import { existsSync, readFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import * as z from 'zod/mini';
import type { HostLaunch } from '../../hosts/launch';
import { lineAt } from '../../hosts/settings/problems';
import { findInstalledHosts, findLaunch, LAUNCHES } from '../../hosts/setups';
import { Refusal } from '../../lib/errors';
import { redact } from '../../lib/secrets/redact';
import { toOneLine } from '../../lib/text/controls';
import { decodeText } from '../../lib/text/decode';
import { shorten } from '../../lib/text/display';
import { asObject } from '../../lib/text/json';
import { forgeHome, type Place } from '../../workspace/locate';
import { findProgram, isInRepository, refuseRepositoryVariables } from './programs';

export interface Target {
  key: string;
  source: 'built-in' | 'agents.json';
  /** The program and its arguments. */
  command: string[];
  /** Why it cannot be launched here, as a cause and a cure. */
  problem?: [cause: string, cure: string];
  launch?: HostLaunch;
}

const EXAMPLE = 'Write it as { "my-agent": { "command": ["program", "argument"] } }.';
const ENTRY = z.strictObject({ command: z.array(z.string().check(z.regex(/^[^\0]*$/))).check(z.minLength(1)) });

/** For showing. A custom command's arguments may hold a key. */
export function listTargets(place: Place | undefined) {
  return findTargets(place).map(({ key, source, command, problem }) => ({
    key,
    source,
    command: command.map(redact),
    ready: !problem,
    problem: problem?.join('. '),
  }));
}

/** With no key, it is the first host that the project is set up for. */
export function chooseTarget(place: Place, key: string | undefined): Target {
  const targets = findTargets(place);
  const keys = key === undefined ? listInstalledKeys(place) : [key];
  const [target] = keys.flatMap((wanted) => targets.find((found) => found.key === wanted) ?? []);
  if (target?.problem) throw new Refusal(...target.problem);
  if (target) return target;
  const name = shorten(toOneLine(keys[0] ?? ''), 60);
  const program = findLaunch(name)?.program;
  const choices = targets.map((found) => found.key).join(', ');
  throw new Refusal(
    program ? `${program} is not on the PATH` : `no agent is called "${name}"`,
    choices ? `Choose from ${choices}.` : `Install an agent, or add one to ${locateTargetsFile()}.`,
  );
}

function findTargets(place: Place | undefined): Target[] {
  refuseRepositoryVariables(place);
  const custom = readCustomTargets(place);
  const installed = place && listInstalledKeys(place);
  const builtIn = Object.entries(LAUNCHES).flatMap(([key, launch]): Target[] => {
    const program = findProgram(place, launch.program);
    if (!program || custom.some((target) => target.key === key)) return [];
    const target: Target = { key, source: 'built-in', command: [program], launch };
    if (!installed || installed.includes(key)) return [target];
    return [
      { ...target, problem: [`${key} would start without the memory`, `Run \`forge init --agent ${key}\` first.`] },
    ];
  });
  return [...builtIn, ...custom.toSorted((a, b) => a.key.localeCompare(b.key))];
}

function listInstalledKeys(place: Place): string[] {
  return findInstalledHosts(place).map(({ name }) => (name === 'plugin' ? 'claude' : name));
}

function locateTargetsFile(): string {
  return join(forgeHome(), 'agents.json');
}

function readCustomTargets(place: Place | undefined): Target[] {
  const file = locateTargetsFile();
  if (!existsSync(file)) return [];
  if (isInRepository(place, file))
    throw new Refusal(`${file} is in the repository, which may not define an agent`, 'Move FORGE_HOME out of it.');
  return Object.entries(parseTargetsFile(file)).flatMap(([key, value]): Target[] => {
    if (key === '$schema') return [];
    const [name, ...args] = ENTRY.safeParse(value).data?.command ?? [];
    const shown = shorten(toOneLine(key), 60);
    if (!name) throw new Refusal(`in ${file}, "${shown}" must hold only "command", a list of strings`, EXAMPLE);
    if (!key || key !== shown) throw new Refusal(`in ${file}, the key "${shown}" is not a short, plain name`, EXAMPLE);
    const program = isAbsolute(name) || !name.includes('/') ? findProgram(place, name) : undefined;
    const target: Target = { key, source: 'agents.json', command: [program ?? name, ...args] };
    const cure = `In ${file}, give a program on the PATH or an absolute path, and each argument as a string of its own.`;
    return [program ? target : { ...target, problem: [`the program of ${key} was not found`, cure] }];
  });
}

function parseTargetsFile(file: string): object {
  let text: string;
  try {
    text = decodeText(readFileSync(file));
  } catch (error) {
    throw new Refusal(`${file} cannot be read: ${(error as Error).message}`, EXAMPLE);
  }
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  const [first] = errors;
  if (first) {
    const line = lineAt(text, first.offset);
    throw new Refusal(`${file} is not valid JSON at line ${line} (${printParseErrorCode(first.error)})`, EXAMPLE);
  }
  const entries = asObject(value);
  if (!entries) throw new Refusal(`${file} does not hold an object`, EXAMPLE);
  return entries;
}
