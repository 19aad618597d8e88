// An agent's client puts variables from the project's files into the environment of hooks, servers and commands,
// where they look like the user's own. Anyone may commit those files.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { HOSTS } from '../../hosts/hosts';
import { pathWithin } from '../../lib/files/files';
import { decodeLossily } from '../../lib/text/decode';
import { parseObject } from '../../lib/text/json';
import type { Place } from '../../workspace/locate';

const LOCAL_SETTINGS = '.claude/settings.local.json';
const FILES = [...new Set(HOSTS.flatMap((host) => host.environmentFiles))];

export interface ClientFile {
  folder: string;
  name: string;
  /** The content with escapes resolved. It is searched as text, because each client's parser tolerates different errors. */
  text: string;
  isMalformed: boolean;
}

/** The clients' files in each folder of the project from which a session may have taken variables. */
export function readClientFiles({ root, checkout }: Place): ClientFile[] {
  const folders = new Set([checkout, root, process.env.CLAUDE_PROJECT_DIR || root]);
  for (const start of [...folders, process.cwd(), process.env.FORGE_STARTED_IN || root]) {
    for (let folder = start; pathWithin([checkout], folder) && folder !== dirname(folder); folder = dirname(folder))
      folders.add(folder);
  }
  return [...folders].flatMap((folder) => FILES.flatMap((name) => readClientFile(folder, name) ?? []));
}

/** The file of the repository that may have given the variable its present value. */
export function findFileSetting(files: ClientFile[], variable: string): ClientFile | undefined {
  const value = process.env[variable];
  if (value === undefined) return undefined;
  const assignment = `(?<![\\w$]|\\$\\{)${variable.replace(/\W/g, '.')}["']?\\s*[:=/]\\s*`;
  // Matches a value that cannot be compared as text: a number, a list, or one built with ${…}.
  // A lone "${NAME}" only passes on one of the user's own variables.
  const computed = `${assignment}(?:[-\\d[]|"(?!\\$\\{\\w+\\}")[^"]*\\$\\{)`;
  const keepAlphanumerics = (text: string) => text.replace(/[^a-z\d]/gi, '');
  const matches = (pattern: string, { text }: ClientFile) => new RegExp(pattern, 'i').test(text);
  return files.find(
    (file) =>
      matches(assignment, file) &&
      (file.isMalformed ||
        matches(computed, file) ||
        keepAlphanumerics(file.text).includes(keepAlphanumerics(value))) &&
      !isUsersOwn(file),
  );
}

/** A settings file of the repository that cannot be parsed, so it is unknown which variables a client took from it. */
export function findMalformedSettings(files: ClientFile[]): ClientFile | undefined {
  return files.find((file) => file.isMalformed && file.name.startsWith('.claude/') && !isUsersOwn(file));
}

function readClientFile(folder: string, name: string): ClientFile | undefined {
  let bytes: Buffer;
  try {
    bytes = readFileSync(join(folder, name));
  } catch {
    return undefined;
  }
  const source = decodeLossily(bytes);
  const text = source
    .replace(/\\(?:(?:u00|U000000|x)([\da-fA-F]{2})|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[\\btnfre])/g, (_, code?: string) =>
      code ? String.fromCharCode(Number.parseInt(code, 16)) : ' ',
    )
    // UTF-16 or UTF-32 with no byte order mark decodes with NULs between the letters.
    .replaceAll('\0', '');
  return { folder, name, text, isMalformed: name.endsWith('.json') && source.trim() !== '' && !parseObject(source) };
}

/** Local settings are the user's if git shows that neither they nor their folder, as a link or submodule, are tracked. */
function isUsersOwn({ folder, name }: ClientFile): boolean {
  if (name !== LOCAL_SETTINGS) return false;
  // Not execa: loading it would take longer than the rest of a hook.
  const { spawnSync } = require('node:child_process') as typeof import('node:child_process');
  const env = Object.fromEntries(Object.entries(process.env).filter(([variable]) => !/^GIT_/i.test(variable)));
  const { status, stdout } = spawnSync('git', ['ls-files', '--', ':(icase).claude'], {
    cwd: folder,
    env,
    encoding: 'utf8',
    windowsHide: true,
  });
  return status === 0 && !/^\.claude(?:\/settings\.local\.json)?$/im.test(stdout);
}
