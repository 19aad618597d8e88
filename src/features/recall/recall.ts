import { KINDS, SEVERITIES } from '../../facts/facts';
import { briefCandidates, countActiveFacts } from '../../facts/tables/facts';
import { saveRestoration } from '../../facts/tables/restorations';
import { clearShown, markSeen } from '../../facts/tables/shown';
import { activeTensions } from '../../facts/tables/tensions';
import { HOSTS } from '../../hosts/hosts';
import type { InstructionFile } from '../../hosts/instruction-files';
import { pathWithin } from '../../lib/files/files';
import { dateNewTurn } from '../../store/clock';
import { listEdits, sessionById } from '../../store/sessions';
import { makeBranchTest } from '../../workspace/branches';
import { branchAt } from '../../workspace/locate';
import { nameOf, type Project } from '../../workspace/open';
import { readState } from '../../workspace/state';
import { readInstructionFiles } from '../instructions/files';
import {
  type Brief,
  type BriefInput,
  composeBrief,
  estimateRecordRoom,
  LIMITS,
  type Occasion,
  PART_LIMIT,
  SUBAGENT_KINDS,
} from './brief/brief';
import { mergeIdenticalFacts } from './brief/identical-facts';
import { dropLoadedFacts, measureDroppable } from './brief/loaded-facts';
import { applyScopes } from './brief/scoped-facts';
import { readSessionRecord } from './quotes';
import { addSessionsContext } from './sessions-context';

// Parts of a brief differ in bytes per character, so a shorter one aims a little below the limit.
const SHRINK_MARGIN = 0.97;

export interface Reader {
  /** With none, a compaction is taken to be the latest session's. */
  sessionId?: string;
  /** The folder that the session runs in, if that is not this process's. */
  cwd?: string;
  /** The client says that the session has just begun. */
  isNew?: boolean;
  isFork?: boolean;
  asksForNotes?: boolean;
  /** Only one hook prints the brief, so it must fit in one part. */
  hasOneHook?: boolean;
  /** The most characters in a part, if the client takes more than Claude Code does. */
  partLimit?: number;
  /** For a client that measures its one part in bytes. */
  maxBytes?: number;
  /** What its client loads by itself. */
  instructions?: InstructionFile[];
}

/** The most characters that a brief may have in this project. */
export function briefLimitOf(project: Project, occasion: Occasion): number {
  return Math.min(LIMITS[occasion], readState(project)?.recallSize ?? Number.POSITIVE_INFINITY);
}

/** The brief that a hook would print, for a person to read. */
export function previewBrief(project: Project, occasion: Occasion): Brief {
  const state = readState(project);
  const host = HOSTS.find((candidate) => !candidate.isUninstalled(state));
  return buildBrief(project, occasion, {
    asksForNotes: occasion !== 'subagent' && state?.notes !== false,
    // What a subagent loads depends on its type.
    instructions: host && occasion !== 'subagent' ? readInstructionFiles([host], project) : [],
  });
}

export function buildBrief(project: Project, occasion: Occasion, reader: Reader = {}): Brief {
  const brief = buildToCharacterLimit(project, occasion, reader);
  const [part = ''] = brief.parts;
  const fittingShare = (reader.maxBytes ?? Number.POSITIVE_INFINITY) / Buffer.byteLength(part);
  if (fittingShare >= 1) return brief;
  return buildBrief(project, occasion, {
    ...reader,
    partLimit: Math.floor(part.length * fittingShare * SHRINK_MARGIN),
  });
}

function buildToCharacterLimit(project: Project, occasion: Occasion, reader: Reader): Brief {
  const { sessionId, isNew = false, isFork, asksForNotes = false, instructions = [], partLimit = PART_LIMIT } = reader;
  const limit = Math.min(briefLimitOf(project, occasion), reader.hasOneHook ? partLimit : Number.POSITIVE_INFINITY);
  const { db } = project;
  const now = new Date().toISOString();
  const own = sessionId === undefined ? undefined : sessionById(db, sessionId);
  const branch = own ? own.branch : branchAt(project.checkout);
  const kinds = occasion === 'subagent' ? SUBAGENT_KINDS : KINDS;
  const base: BriefInput = {
    occasion,
    limit,
    partLimit,
    asksForNotes,
    name: nameOf(project),
    now,
    branch,
    facts: briefCandidates(db, kinds, limit + measureDroppable(instructions, limit)),
    factCount: kinds.reduce((sum, kind) => sum + countActiveFacts(db, kind), 0),
    tensions: SEVERITIES.flatMap((severity) => activeTensions(db, severity, 5)),
    changed: [],
  };
  const branches = { current: branch, exists: makeBranchTest(project.checkout) };
  // A fork brings its parent's conversation, so where some other session stopped would only mislead it.
  const input = occasion === 'subagent' || isFork ? base : addSessionsContext(db, base, branches, sessionId, isNew);
  const folder = pathWithin([project.checkout], reader.cwd ?? process.cwd());
  const ownFiles = input.session?.files ?? listEdits(db, sessionId ?? '').map(({ path }) => path);
  const paths = [...(folder ? [folder] : []), ...ownFiles, ...(input.work?.own?.files ?? [])];
  const scoped = applyScopes(db, input, kinds, paths);
  const fitted = mergeIdenticalFacts(dropLoadedFacts(scoped, instructions, own?.startedAt));
  // The record is read last, because every fact that was dropped leaves it more room.
  const compacted = occasion === 'compaction' && input.sessionId ? sessionById(db, input.sessionId) : undefined;
  const record = compacted && readSessionRecord(db, compacted, estimateRecordRoom(fitted.facts, limit));
  return composeBrief({ ...fitted, record });
}

/** Remembers what the model now has in view, so that reminders add only what it lacks. Call inside a write. */
export function markBriefShown({ db }: Project, sessionId: string, occasion: Occasion, brief: Brief): void {
  if (occasion === 'compaction') {
    clearShown(db, sessionId);
    saveRestoration(db, { sessionId, at: dateNewTurn(db, sessionId, new Date().toISOString()), facts: brief.shown });
  }
  markSeen(db, sessionId, [...brief.shown, ...brief.loaded]);
}
