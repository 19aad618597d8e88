import { existsSync, rmSync, writeFileSync } from 'node:fs';
import type { Place } from '../../workspace/locate';
import { addToProjectList, isListed, privateMarker, projectListFolder } from '../../workspace/projects';
import { keepFile, type Step } from '../../workspace/step';

/** Privacy comes first, so that a private project is never listed without its mark. */
export function listingSteps(place: Place, wantsPrivate: boolean | undefined): Step[] {
  return [...privacySteps(place, wantsPrivate), listStep(place)];
}

function privacySteps(place: Place, wantsPrivate: boolean | undefined): Step[] {
  const path = privateMarker(place);
  const note = 'other projects cannot search this memory';
  if (!existsSync(path))
    return wantsPrivate ? [{ path, action: 'create', note, run: () => writeFileSync(path, '') }] : [];
  if (wantsPrivate !== false) return [keepFile(path, note)];
  return [{ path, action: 'remove', note: 'other projects can search this memory', run: () => rmSync(path) }];
}

function listStep(place: Place): Step {
  const path = projectListFolder();
  if (isListed(place)) return keepFile(path, 'this project is already listed');
  const action = existsSync(path) ? 'update' : 'create';
  return { path, action, note: 'your projects, for `forge search --all-projects`', run: () => addToProjectList(place) };
}
