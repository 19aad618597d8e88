// Tells the user, once, of each fact that an instruction file contradicts.
import { relative } from 'node:path';
import type { Fact } from '../../facts/facts';
import { redactAndCut } from '../../facts/privacy/storable';
import { briefCandidates, listFacts, selectFacts } from '../../facts/tables/facts';
import type { Host } from '../../hosts/host';
import type { InstructionFile } from '../../hosts/instruction-files';
import type { HookPayload } from '../../hosts/payload';
import { pathWithin } from '../../lib/files/files';
import { toOneLine } from '../../lib/text/controls';
import { shorten } from '../../lib/text/display';
import { fingerprint } from '../../lib/text/hash';
import type { Database } from '../../store/database';
import { asFault } from '../../store/faults';
import { readSetting, saveSetting } from '../../store/meta';
import { homeFolder, type Place } from '../../workspace/locate';
import type { Project } from '../../workspace/open';
import { BINDING_KINDS, type Conflict, canConflict, findConflicts } from './conflicts';
import { readInstructionFiles } from './files';
import type { FileStatement } from './statements';
import { keyOf } from './wording';

const SETTING = 'instruction conflicts';
const CLEARED_SETTING = 'facts that agree with instructions';
const MAX_NEW_FACTS = 20;
const MAX_LINES = 3;
const MAX_REMEMBERED_PAIRS = 2000;
// As many facts as the largest brief could hold.
const CHECKED_CHARACTERS = 27_000;
const QUOTE_CHARACTERS = 70;

interface Progress {
  /** The `seq` of the newest fact that has been compared with the files. */
  checked: number;
  /** A hash of each pair of a fact and a line that the user has heard of. */
  told: string[];
}

/** For the facts made since the last check, and for `edited`. If there are none, it reads no file. */
export function takeNewConflictNotice(
  project: Project,
  hosts: Host[],
  payload?: HookPayload,
  edited: Fact[] = [],
): string {
  const { checked = 0 } = readSetting<Progress>(project.db, SETTING);
  const added = selectFacts(project.db, 'WHERE seq > ? ORDER BY seq DESC LIMIT ?', checked, MAX_NEW_FACTS);
  const facts = [...added, ...edited].filter(canConflict);
  if (facts.length === 0) return '';
  return takeNotice(project, findConflicts(facts, readInstructionFiles(hosts, project, payload)), payload?.isHeadless);
}

/** For a session's start or a compaction, when the files may have changed. A fact that agreed with the same files is skipped. */
export function takeStartConflictNotice(project: Project, files: InstructionFile[], isHeadless: boolean): string {
  const facts = files.length > 0 ? briefCandidates(project.db, BINDING_KINDS, CHECKED_CHARACTERS) : [];
  const { db } = project;
  const version = fingerprint(files.map(({ loaded, text }) => `${loaded}\n${text}`).join('\n'));
  const markOf = ({ text, appliesTo }: Fact) => fingerprint(`${version}\n${appliesTo?.path}\n${text}`);
  const cleared = new Set(readSetting<{ marks: string[] }>(db, CLEARED_SETTING).marks);
  const candidates = facts.filter(canConflict);
  const conflicts = findConflicts(
    candidates.filter((fact) => !cleared.has(markOf(fact))),
    files,
  );
  const marks = candidates.filter((fact) => !conflicts.some((conflict) => conflict.fact === fact)).map(markOf);
  if (marks.some((mark) => !cleared.has(mark))) writeIfPossible(db, () => saveSetting(db, CLEARED_SETTING, { marks }));
  return takeNotice(project, conflicts, isHeadless);
}

/** Every conflict that still stands, whether or not the user has heard of it. */
export function describeConflicts(project: Project, hosts: Host[]): string[] {
  const conflicts = findConflicts(listFacts(project.db, {}), readInstructionFiles(hosts, project));
  return conflicts.map((conflict) => describeConflict(project, conflict));
}

function takeNotice(project: Project, conflicts: Conflict[], isHeadless = false): string {
  if (conflicts.length === 0 && (readSetting<Progress>(project.db, SETTING).checked ?? 0) === readNewestSeq(project.db))
    return '';
  const untold = writeIfPossible(project.db, () => markUntoldConflicts(project.db, conflicts, isHeadless)) ?? [];
  return untold.map((conflict) => `Forge: ${describeConflict(project, conflict)}. ${formatCure(conflict)}`).join('\n');
}

/** If the store is busy or read-only nothing is marked, so a later check does the work again. */
function writeIfPossible<Result>(db: Database, write: () => Result): Result | undefined {
  try {
    return db.write(write);
  } catch (error) {
    if (asFault(error).kind === 'unknown') throw error;
    return undefined;
  }
}

/** Nobody may be watching a headless run, so what it was told is told once more to a person. Call inside a write. */
function markUntoldConflicts(db: Database, conflicts: Conflict[], isHeadless: boolean): Conflict[] {
  const told = new Set(readSetting<Progress>(db, SETTING).told);
  const untold: Conflict[] = [];
  for (const conflict of conflicts) {
    const hashOf = (line: FileStatement) => fingerprint(`${conflict.point}\n${keyOf(line)}`);
    const markOf = (line: FileStatement) => `${hashOf(line)}${isHeadless ? ' headless' : ''}`;
    const lines = conflict.lines.filter((line) => !told.has(hashOf(line)) && !told.has(markOf(line)));
    if (lines.length === 0 || untold.length === MAX_LINES) continue;
    for (const line of lines) told.add(markOf(line));
    untold.push({ ...conflict, lines });
  }
  saveSetting(db, SETTING, { checked: readNewestSeq(db), told: [...told].slice(-MAX_REMEMBERED_PAIRS) });
  return untold;
}

function readNewestSeq(db: Database): number {
  return db.count('SELECT coalesce(max(seq), 0) FROM facts');
}

function formatCure({ fact }: Conflict): string {
  return `Change that line, or run \`forge forget ${fact.id}\`.`;
}

function describeConflict(place: Place, { fact, lines }: Conflict): string {
  const quote = (text = '') => `"${shorten(toOneLine(redactAndCut(text)), QUOTE_CHARACTERS)}"`;
  const [first, ...others] = lines.slice(0, MAX_LINES).map(({ file, line }) => `${nameFile(place, file.path)}:${line}`);
  const also = others.length > 0 ? ` and ${others.join(', ')}` : '';
  return `${quote(fact.text)} goes against ${first} (${quote(lines[0]?.quote)})${also}`;
}

function nameFile({ checkout }: Place, path: string): string {
  const inHome = pathWithin([homeFolder()], path);
  return toOneLine(pathWithin([checkout], path) ?? (inHome ? `~/${inHome}` : relative(checkout, path)));
}
