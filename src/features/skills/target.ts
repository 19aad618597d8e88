import { existsSync, lstatSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { Refusal } from '../../lib/errors';
import { isLink, listFileNames, pathWithin } from '../../lib/files/files';
import { findRealPath, requireInside, resolveLinks } from '../../lib/files/links';
import { homeFolder } from '../../workspace/locate';

const GROUP = 'lessons';
/** The name of the skill behind `/forge`. */
const OWN_SKILL = 'forge';

/** Where a checkout keeps its skills. All paths are real, with no link in them. */
export interface Target {
  /** The folder that holds every skill, directly or in group folders. */
  root: string;
  /** New skills go here. */
  folder: string;
  /** The folder that Claude Code reads, if it is not `folder`. Each new skill gets a link there. */
  linksIn: string | undefined;
}

export function findSkillTarget(checkout: string): Target {
  const [topLevel, claude] = [join(checkout, 'skills'), join(checkout, '.claude', 'skills')];
  const linksToTopLevel = (path: string) =>
    isLink(path) && pathWithin([resolveLinks(topLevel)], resolveLinks(path)) !== undefined;
  if (isRealFolder(topLevel) && [claude, ...listChildren(claude)].some(linksToTopLevel)) {
    const [root, claudeTarget] = [resolveLinks(topLevel), resolveLinks(claude)];
    const folder = dirname(claudeTarget) === root ? claudeTarget : join(root, GROUP);
    return { root, folder, linksIn: folder === claudeTarget ? undefined : claudeTarget };
  }
  const others = [join(checkout, '.codex', 'skills'), join(checkout, '.agents', 'skills')];
  // The skill that `forge init` installs does not show that the project keeps its skills there.
  const isInUse = isRealFolder(claude) && listFileNames(claude).join() !== OWN_SKILL;
  const folder = resolveLinks(isInUse ? claude : (others.find((other) => existsSync(other)) ?? claude));
  return { root: folder, folder, linksIn: undefined };
}

function isRealFolder(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
}

/** Refuses a target that is outside the checkout, or that holds the user's global skills. */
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
  const underRoot = listChildren(root).flatMap((path) => (isSkill(path) ? [path] : listChildren(path)));
  const all = [...(linksIn ? listChildren(linksIn) : []), ...underRoot];
  const skills = all.filter((folder) => isSkill(folder) && basename(folder) !== OWN_SKILL);
  return new Map(skills.map((folder) => [basename(folder), resolveLinks(folder)]));
}

function listChildren(folder: string): string[] {
  return listFileNames(folder).map((name) => join(folder, name));
}
