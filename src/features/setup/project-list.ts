import { existsSync, rmSync, writeFileSync } from 'node:fs';
import type { Place } from '../../workspace/locate';
import { addToProjectList, isListed, privateMarker, projectListFolder } from '../../workspace/projects';
import { keepFile, type Step } from '../../workspace/step';

/** Privacy comes first, so that a private project is never listed without its mark. */
export function planListing(place: Place, wantsPrivate: boolean | undefined): Step[] {
  return [...planPrivacy(place, wantsPrivate), planListEntry(place)];
}

function planPrivacy(place: Place, wantsPrivate: boolean | undefined): Step[] {
  const path = privateMarker(place);
  const description = 'other projects cannot search this memory';
  if (!existsSync(path))
    return wantsPrivate ? [{ path, action: 'create', note: description, run: () => writeFileSync(path, '') }] : [];
  if (wantsPrivate !== false) return [keepFile(path, description)];
  return [{ path, action: 'remove', note: 'other projects can search this memory', run: () => rmSync(path) }];
}

function planListEntry(place: Place): Step {
  const path = projectListFolder();
  if (isListed(place)) return keepFile(path, 'this project is already listed');
  const action = existsSync(path) ? 'update' : 'create';
  return { path, action, note: 'your projects, for `forge search --all-projects`', run: () => addToProjectList(place) };
}
