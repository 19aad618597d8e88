// Reads the user's turns that a brief may quote.

import { listBranchClauses, toScope } from '../../facts/extract/limits';
import { factById } from '../../facts/tables/facts';
import { citationsOf, type QuotedTurn, quoteTurns } from '../../facts/turns/exchanges';
import { DAY_MS } from '../../lib/text/display';
import { keepLettersAndDigits } from '../../lib/text/terms';
import type { Database } from '../../store/database';
import { listHighestScoredTurns, listTurnScores, type TurnScore, turnsBySeq } from '../../store/ranked-turns';
import { branchesOfTurns } from '../../store/session-branches';
import { listLineage, sessionById } from '../../store/sessions';
import type { Session, Turn } from '../../store/turn';
import type { SessionRecord } from './brief/record';
import { type Branches, cutOtherBranches, isSideBranch, quoteForBranch } from './other-branches';

// Few quoted lines are shorter, so one round of reading usually fills the room.
const SHORT_LINE_CHARACTERS = 65;
// A line's number, its quotation marks and its end.
const LINE_FRAME_CHARACTERS = 8;
const NEWEST_TURNS = 20;
// A turn can be 200,000 characters long, so only this many are held whole at a time.
const PAGE_TURNS = 40;

const EARLIER = { candidates: 60, shown: 20, minScore: 0.05, minCharacters: 16, maxCharacters: 1200, halfLifeDays: 30 };

/**
 * The likeliest and the newest turns, until they fill `room`, so that the cost does not grow with the session.
 * A fork's record starts with what its parent had been told.
 */
export function readSessionRecord(db: Database, session: Session, room: number): SessionRecord {
  const outline = listLineage(db, session)
    .toReversed()
    .flatMap(({ id, until }) => listTurnScores(db, id, until));
  const seqs = outline.map(({ seq }) => seq);
  const record: SessionRecord = { turns: [], total: outline.length };
  const read = new Set<number>();
  for (let left = room; left > 0 && read.size < outline.length; ) {
    const likeliest = takeLikeliest(outline, read.size + Math.ceil(left / SHORT_LINE_CHARACTERS));
    const candidates = [...likeliest, ...outline.slice(-NEWEST_TURNS)].map(({ seq }) => seq);
    const wanted = [...new Set(candidates)].filter((seq) => !read.has(seq));
    for (const seq of wanted) read.add(seq);
    for (const [seq, turn] of quoteInPages(db, wanted, session.branch)) {
      if (turn) record.turns.push({ ...turn, number: seqs.indexOf(seq) + 1 });
      else record.total--;
      left -= LINE_FRAME_CHARACTERS + (turn?.text.length ?? 0);
    }
  }
  record.turns.sort((a, b) => a.number - b.number);
  return record;
}

/** Each turn's quotation by its row number. Undefined for a turn of which nothing is left to quote. */
function quoteInPages(db: Database, seqs: number[], branch: string | null): Map<number, QuotedTurn | undefined> {
  const quotations = new Map<number, QuotedTurn | undefined>();
  for (let start = 0; start < seqs.length; start += PAGE_TURNS) {
    const page = turnsBySeq(db, seqs.slice(start, start + PAGE_TURNS));
    const quoted = quoteForBranch(db, [...page.values()], branch);
    for (const [index, seq] of [...page.keys()].entries()) quotations.set(seq, quoted[index]);
  }
  return quotations;
}

/** A typed array finds the lowest score that counts many times quicker than sorting the turns would. */
function takeLikeliest(outline: TurnScore[], count: number): TurnScore[] {
  const scores = new Float64Array(outline.map(({ score }) => score)).sort();
  const lowest = scores.at(-count) ?? 0;
  const above = outline.filter(({ score }) => score > lowest);
  return [...outline.filter(({ score }) => score === lowest), ...above].slice(-count);
}

/** The likeliest turns of sessions that are over, best first. A turn that a fact already stands for is not among them. */
export function findEarlierTurns(
  db: Database,
  isOver: (session: Session) => boolean,
  now: string,
  branches: Branches,
): QuotedTurn[] {
  const branch = branches.current;
  const candidates = listHighestScoredTurns(db, EARLIER.minScore, EARLIER.candidates);
  const saidOn = branchesOfTurns(db, candidates);
  const turns = candidates.filter(({ key, sessionId }) => {
    const session = sessionId ? sessionById(db, sessionId) : undefined;
    return !session || (isOver(session) && !isSideBranch(saidOn.get(key), branches));
  });
  const citations = citationsOf(db, turns);
  const cited = citations.filter(({ holds, isGuess }) => holds && !isGuess);
  const notCoveredByFacts = turns.filter(({ key, text }) => {
    const own = cited.filter(({ turn }) => turn === key);
    const wasNoted = own.some(({ id }) => factById(db, id)?.origin === 'note');
    return !wasNoted && own.map(({ quote }) => quote).join(' ').length < text.length * 0.7;
  });
  const weighByAge = ({ score, at }: QuotedTurn) =>
    score * (0.5 + 0.5 ** (1 + Math.max(0, Date.parse(now) - Date.parse(at)) / DAY_MS / EARLIER.halfLifeDays));
  const forThisBranch = cutOtherBranches(db, notCoveredByFacts, citations, branch).filter(
    (turn) => notCoveredByFacts.includes(turn) && !isForFinishedWork(turn, branch),
  );
  const quoted = quoteTurns(db, forThisBranch, citations).flatMap((turn) => (turn && isWorthQuoting(turn) ? turn : []));
  const distinct = new Map(quoted.toReversed().map((turn) => [keepLettersAndDigits(turn.text), turn]));
  return [...distinct.values()].sort((a, b) => weighByAge(b) - weighByAge(a)).slice(0, EARLIER.shown);
}

/** A hotfix that was made on the trunk ended with its session. */
function isForFinishedWork({ text }: Turn, branch: string | null): boolean {
  return listBranchClauses(text, branch).some((clause) => !toScope(clause, branch));
}

function isWorthQuoting({ text, question }: QuotedTurn): boolean {
  return text.length <= EARLIER.maxCharacters && (text.length >= EARLIER.minCharacters || question !== undefined);
}
