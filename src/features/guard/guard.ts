import { isAgentsOwn } from '../../facts/facts';
import { nameSpeaker, quoteFact } from '../../facts/format';
import { findRelatedFacts } from '../../facts/tables/facts';
import type { HookPayload } from '../../hosts/payload';
import { pathWithin } from '../../lib/files/files';
import { formatDay } from '../../lib/text/display';
import { extractTerms } from '../../lib/text/terms';
import { findRepository } from '../../workspace/locate';
import type { Project } from '../../workspace/open';
import { forbidsPackage, forbidsPath, namesOfPackage, packagesInstalledBy } from './prohibitions';

const CANDIDATES = 30;

/** What to ask the user before this tool call, if it goes against something they said. */
export function findGuardQuestion(project: Project, { command, editedPath, cwd }: HookPayload): string | undefined {
  const checkout = findRepository(cwd ?? project.checkout)?.checkout ?? project.checkout;
  const path = editedPath && pathWithin([checkout, project.root], editedPath);
  const packages = packagesInstalledBy(command ?? '');
  const keys = [path ? `${path.replace(/[/.]/g, ' ')} outside` : '', ...packages.flatMap(namesOfPackage)].flatMap(
    extractTerms,
  );
  const usersOwn = findRelatedFacts(project.db, keys, CANDIDATES).filter(
    (related) => !isAgentsOwn(related) && !related.guess,
  );
  const fact = usersOwn.find(
    (candidate) => (path && forbidsPath(candidate, path)) || packages.some((name) => forbidsPackage(candidate, name)),
  );
  return (
    fact &&
    `Forge: on ${formatDay(fact.source.at)} ${nameSpeaker(fact, 'you')} said ${quoteFact(fact, 300)} [${fact.id}]`
  );
}
