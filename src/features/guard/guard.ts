import { isWithinPath } from '../../facts/compare/scope';
import { isAgentsOwn } from '../../facts/facts';
import { formatScopeSuffix, nameSpeaker, quoteFact } from '../../facts/format';
import { findFactsInForce, isOverridden } from '../../facts/in-force';
import type { HookPayload } from '../../hosts/payload';
import { pathWithin } from '../../lib/files/files';
import { formatDay } from '../../lib/text/display';
import { extractTerms } from '../../lib/text/terms';
import { branchAt, findRepository } from '../../workspace/locate';
import type { Project } from '../../workspace/open';
import { findInstallFolder } from './install-folders';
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
  const branch = branchAt(checkout);
  const usersOwn = findFactsInForce(project.db, keys, CANDIDATES, { branch, paths: [] }).filter(
    (related) => !isAgentsOwn(related) && !related.guess,
  );
  const folders = usersOwn.flatMap(({ appliesTo }) => appliesTo?.path ?? []);
  const target = path || findInstallFolder(command ?? '', checkout, cwd ?? checkout, folders);
  const fact = usersOwn.find(
    (candidate) =>
      ((path && forbidsPath(candidate, path)) || packages.some((name) => forbidsPackage(candidate, name))) &&
      isWithinPath(target, candidate.appliesTo?.path) &&
      !isOverridden(project.db, candidate, { branch, paths: [target] }, usersOwn),
  );
  return (
    fact &&
    `Forge: on ${formatDay(fact.source.at)} ${nameSpeaker(fact, 'you')} said ${quoteFact(fact, 300)}${formatScopeSuffix(fact)} [${fact.id}]`
  );
}
