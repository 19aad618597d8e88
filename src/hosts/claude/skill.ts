// The skill behind `/forge`. The plugin brings the same file.
import { existsSync, mkdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import SKILL from '../../../skills/forge/SKILL.md?raw';
import { Improvable } from '../../lib/curable';
import { isLink, listFileNames, pathWithin, writeAtomically } from '../../lib/files/files';
import { findRealPath, resolveLinks } from '../../lib/files/links';
import { isTracked, planGitExclusion } from '../../workspace/git-exclude';
import type { Place } from '../../workspace/locate';
import { readState } from '../../workspace/state';
import { keepFile, type Step } from '../../workspace/step';
import { readOrEmpty } from '../settings/files';
import { INSTALLED_MARK, skillPath } from './chat';
import { isLocalOnly } from './settings';

const DESCRIPTION = 'the /forge command';

export function planSkillInstall(place: Place, local: boolean): Step[] {
  const path = skillPath(place);
  const obstacle = findObstacle(place, local);
  if (obstacle) return [keepFile(path, obstacle)];
  const run = () => {
    mkdirSync(dirname(path), { recursive: true });
    writeAtomically(path, SKILL);
  };
  const step: Step = isUpToDate(path)
    ? keepFile(path, `${DESCRIPTION} already present`)
    : { path, action: existsSync(path) ? 'update' : 'create', note: DESCRIPTION, run };
  return [step, ...(local && !isTracked(path) ? planGitExclusion(place, [path]) : [])];
}

function isUpToDate(path: string): boolean {
  return readOrEmpty(path).replaceAll('\r\n', '\n') === SKILL;
}

/** Why the skill must not be written, if there is a reason. */
function findObstacle(place: Place, local: boolean): string | undefined {
  const path = skillPath(place);
  const real = findRealPath(path);
  // A link may lead to the user's global skills, or to a folder that git tracks under another name.
  if (
    !real ||
    pathWithin([resolveLinks(place.checkout)], real) === undefined ||
    (local && isLink(dirname(dirname(path))))
  )
    return `.claude/skills is a link that Forge does not write through, so there is no /forge; \`forge\` in a terminal does the same`;
  if (
    existsSync(dirname(path)) &&
    listFileNames(dirname(path)).length > 0 &&
    !readOrEmpty(path).includes(INSTALLED_MARK)
  )
    return 'another skill is named forge, so Forge added none';
  return local && isTracked(path) && !isUpToDate(path) ? 'git tracks it, so --local leaves it as it is' : undefined;
}

/** `keepsShared`: a file that git tracks is the team's, and stays. */
export function planSkillRemoval(place: Place, keepsShared: boolean): Step[] {
  const path = skillPath(place);
  if (!readOrEmpty(path).includes(INSTALLED_MARK) || findObstacle(place, false) || (keepsShared && isTracked(path)))
    return [];
  const run = () => {
    rmSync(path);
    for (const folder of [dirname(path), dirname(dirname(path))]) {
      if (!isLink(folder) && listFileNames(folder).length === 0) rmdirSync(folder);
    }
  };
  return [{ path, action: 'remove', note: DESCRIPTION, run }];
}

export function checkSkill(place: Place): string {
  if (readState(place)?.hooks === 'removed') return 'uninstalled';
  const steps = planSkillInstall(place, isLocalOnly(place));
  const [skill] = steps;
  if (skill?.action === 'keep') return isUpToDate(skill.path) ? '/forge is installed' : skill.note;
  throw new Improvable(`${DESCRIPTION} is ${skill?.action === 'create' ? 'not installed' : 'out of date'}`, () => {
    for (const step of steps) step.run();
    return `installed ${DESCRIPTION}`;
  });
}
