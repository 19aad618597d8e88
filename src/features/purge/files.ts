import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Fact } from '../../facts/facts';
import { readDocument } from '../../lib/files/documents';
import { findFiles, pathWithin, TEMPORARY_FILE } from '../../lib/files/files';
import { findRealPath, resolveLinks } from '../../lib/files/links';
import { decodeLossily } from '../../lib/text/decode';
import type { Place } from '../../workspace/locate';
import { LESSONS_FOLDER } from '../skills/lesson-files';
import { findSkillTarget, listSkillFolders } from '../skills/target';

export interface FilesHolding {
  /** Forge wrote these from the user's own facts, and they hold nothing else. */
  own: string[];
  /** A teammate's shared fact, a skill, or anything else that also holds other people's work. */
  others: string[];
}

/** The checkout's shared facts, lessons and skills that hold these facts. Paths are from its root. */
export function findFilesHolding(place: Place, facts: Fact[], repeats: (text: string) => boolean): FilesHolding {
  const checkout = resolveLinks(place.checkout);
  const own = facts.filter(({ source }) => !source.author);
  const folders = [join(checkout, 'project-memory'), ...listSkillFolders(findSkillTarget(checkout)).values()];
  const found: FilesHolding = { own: [], others: [] };
  for (const file of folders.flatMap((folder) => findFiles(folder, /\.(?:md|tmp)$/i))) {
    const path = pathWithin([checkout], findRealPath(file) ?? '/');
    const text = path && tryReadText(file);
    if (!path || !text) continue;
    const isLessonOf = ({ id }: Fact) =>
      path.startsWith(LESSONS_FOLDER) && new RegExp(`^forge_fact: "?${id}`, 'm').test(text);
    const isOwn = own.some((fact) => fact.sharedIn === path || isLessonOf(fact));
    if (isOwn || repeats(text)) found[isOwn || TEMPORARY_FILE.test(path) ? 'own' : 'others'].push(path);
  }
  return found;
}

function tryReadText(file: string): string | undefined {
  try {
    return decodeLossily(readDocument(file));
  } catch {
    return undefined;
  }
}

export function eraseFiles({ checkout }: Place, paths: string[]): void {
  for (const path of paths) rmSync(join(checkout, path), { force: true });
}
