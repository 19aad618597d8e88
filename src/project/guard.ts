import { quoted, speakerName } from '../brief/wording';
import type { HookPayload } from '../claude/payload';
import { isAgentsOwn } from '../memory/facts';
import { forbidsPackage, forbidsPath, namesOfPackage, packagesInstalledBy } from '../memory/prohibitions';
import { relatedFacts } from '../store/facts';
import { day } from '../text/display';
import { termsOf } from '../text/terms';
import { pathWithin } from './files';
import { findRepository } from './locate';
import type { Project } from './open';

const CANDIDATES = 30;

/** What to ask the user before this tool call, if it goes against something they said. */
export function guardQuestion(project: Project, { command, editedPath, cwd }: HookPayload): string | undefined {
  const checkout = findRepository(cwd ?? project.checkout)?.checkout ?? project.checkout;
  const path = editedPath && pathWithin([checkout, project.root], editedPath);
  const packages = packagesInstalledBy(command ?? '');
  const keys = [path ? `${path.replace(/[/.]/g, ' ')} outside` : '', ...packages.flatMap(namesOfPackage)].flatMap(
    termsOf,
  );
  const usersOwn = relatedFacts(project.db, keys, CANDIDATES).filter(
    (related) => !isAgentsOwn(related) && !related.guess,
  );
  const fact = usersOwn.find(
    (candidate) => (path && forbidsPath(candidate, path)) || packages.some((name) => forbidsPackage(candidate, name)),
  );
  return fact && `Forge: on ${day(fact.source.at)} ${speakerName(fact, 'you')} said ${quoted(fact, 300)} [${fact.id}]`;
}
