// A note's scope is a claim, as its text is. The user's words decide: they add a limit that the note leaves out, and a
// limit that they give no ground for is dropped.

import { parseSentence } from '../../lib/language/sentence';
import { findCommonTerms, measureCoverage } from '../../lib/text/terms';
import { isTrunk } from '../../lib/text/trunk-names';
import { type Position, parsePosition } from '../compare/position';
import { findRelation, isConflict } from '../compare/relation';
import { compareScopes, coversScope, pickScope } from '../compare/scope';
import { type LimitedClause, normalisePath, readLimits, toScope, widensScope } from '../extract/limits';
import { soundsPersonal } from '../extract/personal';
import { type Fact, holdsOnBranch, type Scope, type Statement } from '../facts';
import { bearsOn, isObjection } from './check';
import type { Evidence } from './evidence';
import type { Note } from './parse';
import { stemSentences } from './words';

export const NO_OWN_BRANCH = 'you limited it to a piece of work that has no branch of its own';

// A limit is often set a prompt or two before the rule that it governs.
const RECENT_TURNS = 4;
const SPEAKS_OF_BRANCH =
  /\b(?:hot-?fix|spike|prototype|experiment|throwaway|poc|backport|rama|branche|zweig|ramo|(?:this|current|diese[mn]|n?est[ae]|questo) (?:branch|worktree|pr|(?:pull|merge) request|fix|patch|feature|ticket|task|change|release|refactor|migration|demo|work)|for now|temporar\w+|until (?:it|this|we) \w* ?merge\w*)\b|ветк|хотфикс|分支|热修|ブランチ|브랜치/i;
const POINTS_AT_FOLDER =
  /\b(?:(?:this|that) (?:package|folder|directory|dir|module|service|app|workspace|crate|library)|in here|(?:in|for|on) the (?:back-?end|front-?end|server|client))\b/i;
const CONTAINERS = ['packages', 'apps', 'src', 'lib', 'libs', 'services', 'crates', 'modules'];

export interface Grounds {
  evidence: Evidence;
  /** The user's sentence that the note rests on. */
  quote: string;
  /** The user's turns around it, newest first. */
  candidates: Evidence[];
  branch: string | null;
}

/** Undefined if the user set a limit that no scope can express. */
export function settleScope(note: Pick<Note, 'text' | 'scope'>, grounds: Grounds): Scope | undefined {
  const { evidence, quote, candidates, branch } = grounds;
  const recent = candidates.filter(({ turn }) => turn.sessionId === evidence.turn.sessionId);
  const recentText = recent
    .slice(recent.indexOf(evidence), recent.indexOf(evidence) + RECENT_TURNS)
    .flatMap(({ typed }) => typed.map(({ text }) => text))
    .join('\n');
  const stated = findStatedLimits(note.text, grounds, recentText);
  // The note may name its limit in its sentence instead of its label.
  const [[worded] = []] = readLimits(note.text, { branch: null });
  const agreed = evidence.stance === 'accepts' ? evidence.proposal.map(({ text }) => text) : [];
  const heard = [recentText, ...agreed].join('\n');
  const mayLimit = !widensScope(quote);

  const claimedPath = [note.scope?.path, worded?.path].find((path) => path && mayLimit && speaksOfPath(heard, path));
  const claimsBranch = note.scope?.thisBranch || worded?.branch !== undefined;
  const isBranchGrounded = claimsBranch && mayLimit && (SPEAKS_OF_BRANCH.test(heard) || namesBranch(heard, branch));
  const isForTeam = /\b(?:everyone|everybody|(?:whole|entire) team|team (?:rule|convention))\b/i.test(quote);
  const isPersonal = (note.scope?.personal && !isForTeam) || stated?.personal || soundsPersonal(note.text);
  return toScope(
    {
      text: stated?.text ?? '',
      path: choosePath(stated?.path, claimedPath),
      branch: stated?.branch ?? (isBranchGrounded ? 'work' : undefined),
      personal: isPersonal || undefined,
    },
    branch,
  );
}

/** A note that names no limit holds where the fact that it replaces did, unless the user widened it. */
export function passOnScope({ appliesTo, personal }: Fact, { evidence, branch }: Grounds): Scope {
  const isWidened = evidence.typed.some(({ text }) => widensScope(text));
  const staysLimited = !isWidened && !appliesTo?.everywhere && holdsOnBranch({ appliesTo }, branch);
  return pickScope({ appliesTo: staysLimited ? appliesTo : undefined, personal });
}

/** What a note does to the fact that it names. Where that fact holds more widely, it stays. */
export function chooseEffectOn(old: Fact, note: Pick<Statement, 'kind' | 'text' | 'appliesTo'>, evidence: Evidence) {
  if (coversScope(note, old)) return 'replaces';
  // "That was only for this hotfix": the same fact, whose scope was wrong.
  const isSameFact = saysNothingNew(parsePosition(note), parsePosition(old));
  if (isSameFact && !old.appliesTo?.everywhere && correctsScope(evidence)) return 'replaces';
  return compareScopes(note, old) === 'apart' || isSameFact ? 'none' : 'overrides';
}

function saysNothingNew(newer: Position, older: Position): boolean {
  const readStance = ({ sentence }: Position) => [sentence.has('negation'), sentence.hasWord('may can allowed')].join();
  return (
    measureCoverage(newer.terms, older.sentence.terms) === 1 &&
    measureCoverage(older.terms, newer.terms) >= 0.75 &&
    readStance(newer) === readStance(older) &&
    !isConflict(findRelation(newer, older, false))
  );
}

export function correctsScope(evidence: Evidence): boolean {
  const narrows = /\b(?:only|just) (?:\w+ )?(?:for|in|on|to)\b|\b(?:branch|hot-?fix|spike|\S+\/\S+) only\b|, not\b/i;
  return isObjection(evidence) || evidence.typed.some(({ text }) => narrows.test(text));
}

/** The user's sentence that bears on a fact, or else their first. */
export function findSentenceAbout(evidence: Evidence, fact: Fact): string {
  const { typed } = evidence;
  return (typed.find((sentence) => bearsOn({ ...evidence, typed: [sentence] }, fact)) ?? typed[0])?.text ?? '';
}

/** The limits of the user's clause that the note is closest to. */
function findStatedLimits(text: string, { evidence, quote, branch }: Grounds, recentText: string) {
  const words = stemSentences([parseSentence(text)]);
  const countShared = (clause: LimitedClause) =>
    findCommonTerms(stemSentences([parseSentence(clause.text)]), words).length;
  const prompt = evidence.turn.text.includes(quote) ? evidence.turn.text : quote;
  const clauses =
    readLimits(prompt, { branch, recentText }).find(([first]) => first && quote.startsWith(first.text)) ?? [];
  return clauses.toSorted((a, b) => countShared(b) - countShared(a))[0];
}

function namesBranch(heard: string, branch: string | null): boolean {
  return branch !== null && !isTrunk(branch) && /[^a-z]/.test(branch) && heard.includes(branch);
}

/** The user's own path wins, unless the agent has only completed it: "the api folder" is packages/api. */
function choosePath(stated: string | undefined, claimed: string | undefined): string | undefined {
  const [said, written] = [stated, claimed].map((path) => path && normalisePath(path));
  return !said || (written?.endsWith(`/${said}`) && !claimed?.startsWith('/')) ? written : said;
}

/** Whether the words name the folder, as a path or as a place: "in the API package", "for web". */
function speaksOfPath(heard: string, path: string): boolean {
  const parts = normalisePath(path)?.toLowerCase().split('/') ?? [];
  const said = heard.toLowerCase();
  if (parts.length === 0 || (path.startsWith('/') && parts.length > 2)) return false;
  if ((parts.length > 1 && said.includes(parts.join('/'))) || POINTS_AT_FOLDER.test(said)) return true;
  const name = parts.findLast((part) => !CONTAINERS.includes(part)) ?? parts.join('/');
  const pattern = name.replace(/[^\p{L}\d]+/gu, '.?');
  const asPlace = `(?:^|\\s)(?:in|inside|within|under|for|on|en|dans|im|für|n[oa]|para|pour|в|для) (?:\\S{1,5} )?\`?${pattern}\\b`;
  const withNoun = `\\b${pattern}\`?(?:/|:| (?:package|folder|directory|app|service|module|workspace|code|side|only)\\b| ?[^ -~\\n])`;
  return new RegExp(`${asPlace}|${withNoun}`).test(said);
}
