import { existsSync, rmSync, writeFileSync } from 'node:fs';
import type { Place } from '../../workspace/locate';
import { addToList, isListed, listFolder, privateMarker } from '../../workspace/projects';
import { type Step, unchanged } from '../../workspace/step';

/** Privacy comes first, so that a private project is never listed without its mark. */
export function listingSteps(place: Place, wantsPrivate: boolean | undefined): Step[] {
  return [...privacySteps(place, wantsPrivate), listStep(place)];
}

function privacySteps(place: Place, wantsPrivate: boolean | undefined): Step[] {
  const path = privateMarker(place);
  const note = 'other projects cannot search this memory';
  if (!existsSync(path))
    return wantsPrivate ? [{ path, action: 'create', note, run: () => writeFileSync(path, '') }] : [];
  if (wantsPrivate !== false) return [unchanged(path, note)];
  return [{ path, action: 'remove', note: 'other projects can search this memory', run: () => rmSync(path) }];
}

function listStep(place: Place): Step {
  const path = listFolder();
  if (isListed(place)) return unchanged(path, 'this project is already listed');
  const action = existsSync(path) ? 'update' : 'create';
  return { path, action, note: 'your projects, for `forge search --all-projects`', run: () => addToList(place) };
}
