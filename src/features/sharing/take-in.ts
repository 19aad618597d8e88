import type { Fact } from '../../facts/facts';
import { factById } from '../../facts/tables/facts';
import { readSharing, type Sharing, saveSharing, sharedFacts } from '../../facts/tables/sharing';
import { toOneLine } from '../../lib/text/controls';
import { formatCount } from '../../lib/text/display';
import type { Database } from '../../store/database';
import type { Project } from '../../workspace/open';
import { listFilesAddedOnMainLine, readHeadMarker } from './branches';
import { fingerprintFactFiles, readFactFiles } from './facts-folder';
import { applyFile, applyFileRemoval, applyResolutions } from './file-events';
import type { SharedFact } from './shared-fact';

const MAX_NAMED_PROBLEMS = 3;

export interface TeamNews {
  added: number;
  edited: number;
  removed: number;
  problems: Sharing['problems'];
}

/** Updates the memory from the checkout's shared files. If they have not changed, it writes nothing. */
export function takeInSharedFacts(project: Project, deadline = Number.POSITIVE_INFINITY): TeamNews {
  const { db } = project;
  const signature = fingerprintFactFiles(project);
  const last = readSharing(db);
  const news = { added: 0, edited: 0, removed: 0, problems: last.problems };
  if (signature === last.signature && (last.head === undefined || last.head === readHeadMarker(project))) return news;

  const parsed = [...readFactFiles(project)].map(([path, saved]) => ({ path, ...saved }));
  news.problems = parsed.flatMap((file) => ('problem' in file ? { path: file.path, problem: file.problem } : []));
  const paths = new Set(parsed.map(({ path }) => path));
  const isMissing = (fact: Fact) => !paths.has(fact.sharedIn ?? '');
  const lacksTeammatesFile = (fact: Fact) => fact.source.author && fact.status === 'active' && isMissing(fact);
  const onMainLine = sharedFacts(db).some(lacksTeammatesFile) ? listFilesAddedOnMainLine(project) : new Set();

  db.write(() => {
    const known = sharedFacts(db);
    const readable = parsed.flatMap((file) => ('problem' in file ? [] : file));
    const ids = matchFilesToFacts(db, readable, known, isMissing);
    const matchedIds = new Set(ids.values());
    const missing = known.filter((fact) => lacksTeammatesFile(fact) && !matchedIds.has(fact.id));
    // Removals first, so that a fact and the one that replaces it are not taken for a conflict.
    const gone = missing.filter((fact) => !onMainLine.has(fact.sharedIn));
    news.removed = gone.filter((fact) => applyFileRemoval(db, fact)).length;
    for (const file of readable) {
      // Out of time: the changes so far are committed, and the next run continues.
      if (Date.now() > deadline) return;
      const outcome = applyFile(db, file, factById(db, ids.get(file.path) ?? ''));
      if (outcome) news[outcome]++;
    }
    news.removed += applyResolutions(db, isMissing);
    const head = missing.length > gone.length ? readHeadMarker(project) : undefined;
    saveSharing(db, { signature, head, problems: news.problems });
  });
  return news;
}

/** Returns a fact's id for each file's path, matched by path, then by text, then by id. No fact gets two files. */
function matchFilesToFacts(
  db: Database,
  files: (SharedFact & { path: string })[],
  known: Fact[],
  isMissing: (fact: Fact) => boolean,
): Map<string, string> {
  const byPath = new Map(known.map((fact) => [fact.sharedIn, fact]));
  const byText = new Map(known.filter(isMissing).map((fact) => [fact.text, fact]));
  // For a file that was both renamed and edited, or that an interrupted `forge share` wrote without its event.
  const byId = ({ id = '', content }: SharedFact) =>
    [factById(db, id)].find((fact) => (fact?.sharedIn ? isMissing(fact) : fact?.text === content.text));
  const matchers: ((file: (typeof files)[number]) => Fact | undefined)[] = [
    ({ path }) => byPath.get(path),
    ({ content }) => byText.get(content.text),
    byId,
  ];
  const [ids, taken] = [new Map<string, string>(), new Set<string>()];
  for (const find of matchers) {
    for (const file of files.filter(({ path }) => !ids.has(path))) {
      const id = find(file)?.id;
      if (!id || taken.has(id)) continue;
      ids.set(file.path, id);
      taken.add(id);
    }
  }
  return ids;
}

export function listSkippedFiles({ db }: Project): Sharing['problems'] {
  return readSharing(db).problems;
}

export function formatSkippedFiles(problems: Sharing['problems']): string[] {
  const more = problems.length - MAX_NAMED_PROBLEMS;
  return [
    ...problems.slice(0, MAX_NAMED_PROBLEMS).map(({ path, problem }) => toOneLine(`skipped ${path}: ${problem}.`)),
    ...(more > 0 ? [`skipped ${formatCount(more, 'more shared file')}; \`forge doctor\` names them.`] : []),
  ];
}

/** For the user, at a session's start. */
export function formatTeamNotice({ added, edited, removed, problems }: TeamNews): string {
  const changes = Object.entries({ new: added, edited, removed }).filter(([, count]) => count > 0);
  const summary = changes.map(([what, count]) => `${count} ${what}`).join(', ');
  return [
    ...(summary ? [`Shared facts: ${summary}.`] : []),
    ...formatSkippedFiles(problems).map((line) => `Forge ${line}`),
  ].join(' ');
}
