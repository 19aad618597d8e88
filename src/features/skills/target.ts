import { existsSync, lstatSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { Refusal } from '../../lib/errors';
import { isLink, listFileNames, pathWithin } from '../../lib/files/files';
import { findRealPath, requireInside, resolveLinks } from '../../lib/files/links';
import { homeFolder } from '../../workspace/locate';

const GROUP = 'lessons';
/** The name of the skill behind `/forge`. */
export const OWN_SKILL = 'forge';

/** Where a checkout keeps its skills. All paths are real, with no link in them. */
export interface Target {
  /** Holds every skill, in groups or not. */
  root: string;
  /** New skills go here. */
  folder: string;
  /** Where Claude Code looks, if that is another folder: each new skill gets a link there. */
  linksIn: string | undefined;
}

export function findSkillTarget(checkout: string): Target {
  const at = (...parts: string[]) => join(checkout, ...parts);
  const [own, claude] = [at('skills'), at('.claude', 'skills')];
  const leadsToOwn = (path: string) =>
    isLink(path) && pathWithin([resolveLinks(own)], resolveLinks(path)) !== undefined;

  if (
    isRealFolder(own) &&
    (leadsToOwn(claude) || listFileNames(claude).some((name) => leadsToOwn(join(claude, name))))
  ) {
    const [root, seen] = [resolveLinks(own), resolveLinks(claude)];
    const folder = dirname(seen) === root ? seen : join(root, GROUP);
    return { root, folder, linksIn: folder === seen ? undefined : seen };
  }
  const others = [at('.codex', 'skills'), at('.agents', 'skills')];
  // Init's own skill says nothing of where the project keeps its skills.
  const isInUse = isRealFolder(claude) && listFileNames(claude).join() !== OWN_SKILL;
  const folder = resolveLinks(isInUse ? claude : (others.find((other) => existsSync(other)) ?? claude));
  return { root: folder, folder, linksIn: undefined };
}

function isRealFolder(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
}

export function requireProjectTarget(checkout: string, { root, folder, linksIn }: Target): void {
  const homes = [
    process.env.CLAUDE_CONFIG_DIR,
    process.env.CODEX_HOME,
    ...['.claude', '.codex', '.agents'].map((name) => join(homeFolder(), name)),
  ];
  const globals = homes.flatMap((home) => (home && findRealPath(resolve(home, 'skills'))) || []);
  for (const path of [root, folder, linksIn ?? folder]) {
    if (pathWithin(globals, resolveLinks(path)) !== undefined) {
      throw new Refusal(
        `${path} holds your global skills, which Forge never writes to`,
        'Give this project a .claude/skills folder of its own.',
      );
    }
    requireInside(checkout, path);
  }
}

/** The folder of each skill, by its name. */
export function listSkillFolders({ root, linksIn }: Target): Map<string, string> {
  const isSkill = (folder: string) => existsSync(join(folder, 'SKILL.md'));
  const below = (folder: string) => listFileNames(folder).map((name) => join(folder, name));
  const all = [
    ...(linksIn ? below(linksIn) : []),
    ...below(root).flatMap((path) => (isSkill(path) ? [path] : below(path))),
  ];
  return new Map(
    all
      .filter((folder) => isSkill(folder) && basename(folder) !== OWN_SKILL)
      .map((folder) => [basename(folder), resolveLinks(folder)]),
  );
}
