// Works out where each sentence of a prompt holds, from its own words and from those before it.

import { precompile } from '../../lib/text/patterns';
import { isTrunk } from '../../lib/text/trunk-names';
import type { Scope } from '../facts';
import { cutLimitPhrases, type LimitPhrases } from './limit-phrases';
import { soundsPersonal } from './personal';
import { findProse, type Span } from './prose';

/** A sentence, or a clause of it that has limits of its own. */
export interface LimitedClause extends LimitPhrases {
  text: string;
}

/** Where the words were said. */
export interface Setting {
  branch: string | null;
  /** What the user said just before. */
  recentText?: string;
}

// These two quick tests spare most prompts all the others. Every phrase in limit-phrases.ts must pass MAY_LIMIT, and
// every phrase for a branch must pass MAY_NAME_BRANCH too, or it is never looked for.
const MAY_NAME_BRANCH =
  /branch|hot-?fix|spike|\b(?:worktree|pr|mr|request|poc|backport|bug ?fix|patch|rama)\b|ветк|分支|ブランチ|브랜치/i;
const MAY_LIMIT = new RegExp(
  String.raw`[/\\]|\b(?:folder|directory|dir|for me|personal(?:ly)?|my (?:projects|repos|repositories))\b|${MAY_NAME_BRANCH.source}`,
  'i',
);
const WIDENING =
  /\b(?:everywhere|in general|generally|globally|as a rule|permanently|for good|(?:repo|project)-wide|(?:all|any|every|other) (?:the )?(?:branch|package|folder|app|service)(?:es|s)?|(?:whole|entire|across the) (?:repo|repository|monorepo|project|codebase)|(?:in|for|on) this (?:project|repo|repository|codebase)|not (?:just|only) (?:here|for|on|in)|(?:in|for|on|during) (?:a|any|every|each) (?:hot-?fix|spike))\b/i;
const STANDING = /\b(?:always|never|ever|from now on|going forward|henceforth|we(?:['’]ll| will) use)\b/i;
const NEW_TOPIC = /^\W*(?:btw|by the way|separately|unrelated|on another note|apart from that|otherwise|elsewhere)\b/i;
const SHORT_WORK = /(?<![a-z])(?:hot-?fix|spike)(?![a-z])/i;
const ANNOUNCES_SHORT_WORK =
  /^\W*(?:(?:ok|so|note|btw)\W+)?(?:(?:this(?: branch)? is|it['’]s|we(?:['’]re| are) (?:doing|on|in)) (?:just |only )?an? (?:\w+ )?(?:hot-?fix|spike)\b|(?:\w+ )?(?:hot-?fix|spike)(?: time)? ?[:.!—-])|(?:[,;:—–-]|\b(?:since|because|as)) (?:this is|it['’]s|it is) (?:just |only )?an? (?:\w+ )?(?:hot-?fix|spike)\W*$/i;
// What people say to keep a piece of work small.
const RESTRAINT =
  /\b(?:do ?n['’]?o?t|never|no|skip|avoid|without|leave)\b.{0,30}\b(?:tests?|testing|refactor\w*|touch\w*|chang\w+|modify|dependenc\w+|deps|docs|documentation|lint\w*|clean\w*|migrations?|renam\w+|reformat\w*|alone)\b|\b(?:minimal|smallest|as small as|small diff|(?:diff|change|it) small)/i;
const CLAUSE_BREAK = /(?<=;) +|(?<=,) +(?=(?:and|but|while|whereas|in|for) )| +(?=(?:and|but) (?:in|for|on) )/i;

/** The clauses of each of the prompt's sentences, in order. */
export function readLimits(prompt: string, setting: Setting, spans = findProse(prompt)): LimitedClause[][] {
  const sentences = spans.map(({ start, end }) => prompt.slice(start, end));
  const isShortWork = [setting.branch, setting.recentText, ...sentences].some((words) => SHORT_WORK.test(words ?? ''));
  if (!isShortWork && !sentences.some(mayLimit)) return sentences.map((text) => [{ text, rest: text }]);
  let frame: Frame = {};
  return sentences.map((text, index) => {
    if (NEW_TOPIC.test(text) || startsNewPart(prompt, spans[index - 1], spans[index])) frame = {};
    if (isShortWork && ANNOUNCES_SHORT_WORK.test(text)) frame = { branch: 'work' };
    const clauses = splitAtLimits(text, setting.branch);
    const lead = clauses[0]?.leads ? clauses[0] : undefined;
    const limited = clauses.map((own) => {
      if (widensScope(own.rest)) return own.leads ? own : { text: own.text, rest: own.text, personal: own.personal };
      const isStanding = STANDING.test(own.text);
      const framed = frame.isFirm || !isStanding || RESTRAINT.test(own.text) ? frame.branch : undefined;
      const implied = isShortWork && !isStanding && RESTRAINT.test(own.text) ? ('work' as const) : undefined;
      return {
        ...own,
        path: own.path ?? lead?.path ?? frame.path,
        branch: own.branch ?? lead?.branch ?? framed ?? implied,
        personal: own.personal ?? lead?.personal ?? frame.personal,
      };
    });
    if (lead && text.endsWith(':')) frame = { ...lead, isFirm: true };
    else if (lead?.branch) frame = { branch: lead.branch, isFirm: /\b(?:only|just)\b/i.test(text.slice(0, 40)) };
    else if (text.endsWith(':')) frame = { ...frame, path: undefined };
    return limited;
  });
}

function mayLimit(text: string): boolean {
  return precompile(MAY_LIMIT).test(text);
}

/** The limits that earlier sentences put on later ones. A folder carries on only from a heading. */
interface Frame extends Pick<LimitPhrases, 'path' | 'branch' | 'personal'> {
  /** It holds even for a sentence that says "always" or "never". */
  isFirm?: boolean;
}

/** A list has ended, or a blank line follows something other than a heading. */
function startsNewPart(prompt: string, previous: Span | undefined, next: Span | undefined): boolean {
  if (!previous || !next || next.item || prompt[previous.end - 1] === ':') return false;
  return previous.item !== undefined || /\n\s*\n/.test(prompt.slice(previous.end, next.start));
}

/** Splits "in a/b use X, and in c/d use Y". A sentence with one limit for all of it stays whole. */
function splitAtLimits(sentence: string, branch: string | null): LimitedClause[] {
  if (!mayLimit(sentence)) return [{ text: sentence, rest: sentence }];
  const read = (text: string) => ({ text, ...cutLimitPhrases(text, branch) });
  const clauses: string[] = [];
  for (const piece of sentence.split(CLAUSE_BREAK)) {
    const last = read(clauses.at(-1) ?? '');
    const own = read(piece);
    const bothSaySomething = [last, own].every(({ rest }) =>
      rest
        .replace(/^(?:and|but) /, '')
        .trim()
        .includes(' '),
    );
    const followsOwnLimit = (last.path || last.branch) && !last.leads && STANDING.test(piece);
    const standsApart = own.path || own.branch || widensScope(piece) || followsOwnLimit;
    clauses.push(clauses.length === 0 || (bothSaySomething && standsApart) ? piece : `${clauses.pop()} ${piece}`);
  }
  return clauses.length === 1 ? [read(sentence)] : clauses.map((clause) => read(clause.replace(/[,;]$/, '')));
}

/**
 * The scope that these limits make on a branch. Undefined if no scope can express them: a hotfix that is made on the
 * trunk would otherwise bind all later work there.
 */
export function toScope(limits: Omit<LimitedClause, 'rest'>, branch: string | null): Scope | undefined {
  if (limits.branch && (branch === null || (limits.branch === 'work' && isTrunk(branch)))) return undefined;
  const path = limits.path && normalisePath(limits.path);
  const appliesTo = { ...(path && { path }), ...(limits.branch && branch && { branch }) };
  return {
    ...(Object.keys(appliesTo).length > 0 && { appliesTo }),
    ...((limits.personal || soundsPersonal(limits.text)) && { personal: true }),
  };
}

/** The clauses of a prompt that were meant only for the branch, or the piece of work, that it was typed in. */
export function listBranchClauses(prompt: string, branch: string | null): LimitedClause[] {
  if (!precompile(MAY_NAME_BRANCH).test(prompt) && !SHORT_WORK.test(branch ?? '')) return [];
  return readLimits(prompt, { branch }).flatMap((clauses) => clauses.filter((clause) => clause.branch));
}

/** Whether the words say that something holds beyond one folder or branch. */
export function widensScope(text: string): boolean {
  return precompile(WIDENING).test(text);
}

/** A path in the form that a scope stores. Undefined for the root, or for a path that is not below it. */
export function normalisePath(written: string): string | undefined {
  const parts = written.split(/[/\\]/).filter((part) => part !== '' && part !== '.');
  // "packages/api/**/*.ts" is in packages/api.
  const glob = parts.findIndex((part) => part.includes('*'));
  const isOutside = parts.includes('..') || /^(?:~|[a-z]:[/\\])/i.test(written);
  return (!isOutside && (glob < 0 ? parts : parts.slice(0, glob)).join('/')) || undefined;
}
