// The skill behind `/forge`. The plugin brings the same file.
import { existsSync, mkdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import SKILL from '../../../skills/forge/SKILL.md?raw';
import { OWN_SKILL } from '../../features/skills/target';
import { Improvable } from '../../lib/curable';
import { isLink, listFileNames, pathWithin, writeAtomically } from '../../lib/files/files';
import { findRealPath, resolveLinks } from '../../lib/files/links';
import { isTracked, planGitExclusion } from '../../workspace/git-exclude';
import type { Place } from '../../workspace/locate';
import { readState } from '../../workspace/state';
import { keepFile, type Step } from '../../workspace/step';
import { peek } from '../settings/config-file';
import { isLocalOnly } from './settings-file';

const MARK = '<!-- Installed by Forge.';
const WHAT = 'the /forge command';

export function skillPath(place: Place): string {
  return join(place.checkout, '.claude', 'skills', OWN_SKILL, 'SKILL.md');
}

export function addingSkill(place: Place, local: boolean): Step[] {
  const path = skillPath(place);
  const obstacle = obstacleTo(place, local);
  if (obstacle) return [keepFile(path, obstacle)];
  const run = () => {
    mkdirSync(dirname(path), { recursive: true });
    writeAtomically(path, SKILL);
  };
  const step: Step = isCurrent(path)
    ? keepFile(path, `${WHAT} already present`)
    : { path, action: existsSync(path) ? 'update' : 'create', note: WHAT, run };
  return [step, ...(local && !isTracked(path) ? planGitExclusion(place, [path]) : [])];
}

function isCurrent(path: string): boolean {
  return peek(path).replaceAll('\r\n', '\n') === SKILL;
}

function obstacleTo(place: Place, local: boolean): string | undefined {
  const path = skillPath(place);
  const real = findRealPath(path);
  // A link may lead to the user's global skills, or to a folder that git tracks under another name.
  if (
    !real ||
    pathWithin([resolveLinks(place.checkout)], real) === undefined ||
    (local && isLink(dirname(dirname(path))))
  )
    return `.claude/skills is a link that Forge does not write through, so there is no /forge; \`forge review\` does the same`;
  if (existsSync(dirname(path)) && listFileNames(dirname(path)).length > 0 && !peek(path).includes(MARK))
    return 'another skill is named forge, so Forge added none';
  return local && isTracked(path) && !isCurrent(path) ? 'git tracks it, so --local leaves it as it is' : undefined;
}

/** `keepsShared`: a file that git tracks is the team's, and stays. */
export function removingSkill(place: Place, keepsShared: boolean): Step[] {
  const path = skillPath(place);
  if (!peek(path).includes(MARK) || obstacleTo(place, false) || (keepsShared && isTracked(path))) return [];
  const run = () => {
    rmSync(path);
    for (const folder of [dirname(path), dirname(dirname(path))]) {
      if (!isLink(folder) && listFileNames(folder).length === 0) rmdirSync(folder);
    }
  };
  return [{ path, action: 'remove', note: WHAT, run }];
}

/** For doctor. */
export function checkSkill(place: Place): string {
  if (readState(place)?.hooks === 'removed') return 'uninstalled';
  const steps = addingSkill(place, isLocalOnly(place));
  const [skill] = steps;
  if (skill?.action === 'keep') return isCurrent(skill.path) ? '/forge is installed' : skill.note;
  throw new Improvable(`${WHAT} is ${skill?.action === 'create' ? 'not installed' : 'out of date'}`, () => {
    for (const step of steps) step.run();
    return `installed ${WHAT}`;
  });
}
