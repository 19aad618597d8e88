// The plain words that limit a statement: "in packages/api", "for this hotfix only", "just for me".

import { precompile } from '../../lib/text/patterns';
import { technologyNamed } from '../../lib/text/technologies';

/** What one clause says about where it holds. */
export interface LimitPhrases {
  /** The clause without those words. */
  rest: string;
  /** As it was typed. */
  path?: string;
  /** `branch` is this branch itself. `work` is the hotfix, spike or pull request that it is for. */
  branch?: 'branch' | 'work';
  personal?: true;
  /** The words open the clause, so they may govern what follows it too. */
  leads?: true;
}

const ONLY = '(?:(?:only|just) )?';
const AND_NO_MORE = '(?: only| alone| specifically)?';
const WORK = 'hot-?fix|spike|pr|pull request|mr|merge request|poc|backport|bug ?fix|patch release';
const THIS_BRANCH = new RegExp(
  `\\b${ONLY}(?:for|on|in|during|within|while (?:we(?:'re| are) )?(?:working )?on|for the (?:rest|duration) of) (?:(?:this|the current) (?:\\w+ )?(branch|worktree|${WORK})|the (?:hot-?fix|spike))(?: branch)?(?!['’/-])\\b${AND_NO_MORE}|^\\W*(?:this )?(?:(branch)|${WORK})[ -]only\\b`,
  'i',
);
const THIS_BRANCH_ABROAD =
  /(?:\b(?:solo|sólo|só|apenas|nur|seulement|uniquement) )?\b(?:(?:en|para) esta rama|nest[ae] branch|(?:auf|in|für) diese[mn] branch|(?:sur|pour|dans) cette branche|(?:para este|neste|für diesen|pour ce) hotfix)\b|(?:только )?(?:в|для) этой ветк[еи]|(?:只|仅)?(?:在)?(?:这个|此|当前|本)分支(?:上|中)?|このブランチ(?:では|だけ|のみ|で)|이 브랜치(?:에서는|에서만|에서)/i;
const NAMED_BRANCH =
  /\b(?:(?:only|just) )?(?:for|on|in) (?:(?:the )?branch `?([\w./-]*\w)`?|(?:the )?`?([\w./-]*\w)`? branch\b)(?: only)?/i;
// These say which work is meant, and limit nothing: "simplify what we have done on this branch".
const DESCRIBES_WORK =
  /\b(?:done|did|made|set|added|changed|written|(?:the|last|our) (?:changes?|commits?|work|code)) $/i;
const FOLDER = 'folder|directory|dir';
const PATH = '`[^`\\s]{1,200}`|[\\w@.\\\\/-]{0,100}[/\\\\][\\w@.*\\\\/-]{0,100}[\\w*]/?|[\\w@.-]{1,60}/';
const IN_PATH = new RegExp(
  `\\b${ONLY}(?:for (?:everything|all code|code|files) )?(?:in|inside|within|under|for) (?:(?:the )?(${PATH})(?![\\w/])(?: (${FOLDER}|package|workspace|app|service|module))?|the ([\\w.-]{1,60}) (${FOLDER}))(?![\\w'’/])${AND_NO_MORE}`,
  'gi',
);
const PATH_AS_LABEL = new RegExp(`^\\W{0,3}?(${PATH})(?: only)?:(?: |$)`);
const JUST_ME =
  /\b(?:(?:just|only) for me|for me (?:only|personally)|(?:in|for|across) (?:all (?:of )?my|every one of my|any of my) (?:projects|repos|repositories))\b|^\W*(?:personally|personal (?:preference|rule)(?=:)|for me(?=[,:]))/i;
// What may stand before words that still open their clause.
const OPENERS =
  /^\W*(?:(?:ok|okay|so|and|but|also|oh|actually|btw|now|please|from now on|going forward|remember(?: that)?|(?:new )?rules?|decision|note|important)\W+)*$/i;
// After these a path says where a thing is or belongs, and not where a rule holds: "always put tests in test/unit".
const PLACING =
  /\b(?:put|stor|keep|kept|plac|liv|go(?:es)?(?! with)\b|belong|sav|writ|creat|add|mov|edit|touch|modif|chang|delet|remov|defin|commit|look|search|find|found|check|run|updat|files?\b|anything|nothing|stay|end up|(?:is|are|be) *$|(?:use|using|reuse|follow|read|see|call|import|extend) (?:the|our|those|what|existing))/i;
const ROOT_FOLDERS = /^(?:packages|apps|src|libs?|services|crates|modules|cmd|internal|pkg|tests?|docs|tools)$/;
const BRANCH_PREFIXES = /^(?:feature|feat|fix|hotfix|release|spike|origin)$/;
// People also write a slash for "or": "in dev/staging", "in CI/CD".
const ALTERNATIVES =
  /^(?:dev|development|staging|prod|production|local|ci|cd|qa|ui|ux|and|or|read|write|input|output|light|dark|mobile|desktop|n|a|i|o)$/i;

export function cutLimitPhrases(clause: string, currentBranch: string | null): LimitPhrases {
  const found: LimitPhrases = { rest: clause };
  const cut = ({ 0: words, index }: RegExpExecArray) => {
    const [before, after] = [found.rest.slice(0, index), found.rest.slice(index + words.length)];
    const opens = OPENERS.test(before);
    if (opens) found.leads = true;
    found.rest = opens ? before + after.replace(/^[\s,:，：—–-]+/, '') : joinAround(before, after);
  };
  const me = precompile(JUST_ME).exec(clause);
  if (me) {
    found.personal = true;
    cut(me);
  }
  const branch = findBranchPhrase(found.rest, currentBranch);
  if (branch) {
    found.branch = branch.kind;
    cut(branch.match);
  }
  const place = findPathPhrase(found.rest);
  if (place) {
    found.path = place.path;
    cut(place.match);
  }
  return found;
}

function joinAround(before: string, after: string): string {
  const start = before.replace(/[\s,(—–-]+(?:but )?$/, '');
  return start + (before.trimEnd().endsWith('(') ? after.replace(/^\)/, '') : after);
}

function findBranchPhrase(clause: string, currentBranch: string | null) {
  const match = precompile(THIS_BRANCH).exec(clause) ?? precompile(THIS_BRANCH_ABROAD).exec(clause);
  if (match) {
    const before = clause.slice(0, match.index);
    if (!OPENERS.test(before) && (DESCRIBES_WORK.test(before) || /current/i.test(match[0]))) return undefined;
    const isWork = new RegExp(`\\b(?:${WORK})\\b`, 'i').test(match[0]);
    return { match, kind: isWork ? ('work' as const) : ('branch' as const) };
  }
  // A sentence that names another branch, or is about git, says enough by itself: "never commit on the main branch".
  const named = precompile(NAMED_BRANCH).exec(clause);
  const isHere = named && (named[1] ?? named[2]) === currentBranch;
  const isAboutGit = /\b(?:commit|push|merg|rebas|work|develop|deploy|releas)/i.test(
    clause.replace(named?.[0] ?? '', ''),
  );
  return isHere && !isAboutGit ? { match: named, kind: 'branch' as const } : undefined;
}

function findPathPhrase(clause: string): { match: RegExpExecArray; path: string } | undefined {
  const label = PATH_AS_LABEL.exec(clause);
  if (label?.[1] && looksLikePath(label[1])) return { match: label, path: label[1].replaceAll('`', '') };
  const [match, ...others] = [...clause.matchAll(precompile(IN_PATH))].filter(
    ([, written = '', noun, name]) =>
      (name ? !/^(?:same|current|root|right|new|other)$/i.test(name) : false) ||
      looksLikePath(written) ||
      new RegExp(FOLDER).test(noun ?? ''),
  );
  if (!match) return undefined;
  const [before, after] = [clause.slice(0, match.index), clause.slice(match.index + match[0].length)];
  // One scope cannot hold a list of folders, or all but one.
  if (
    /^(?:,| and| or|, and) `?[\w@.-]*\//.test(after) ||
    /\b(?:except|not|but|even|especially|(?:like|as|than)(?: \w+ (?:do|did|does|have))?) $/i.test(before)
  )
    return undefined;
  const isLimit =
    OPENERS.test(before) ||
    (others.length === 0 && !PLACING.test(before) && !/^ (?:in|on) /.test(after) && !/\.\w{1,5}`?$/.test(match[0]));
  return isLimit ? { match, path: (match[1] ?? match[3] ?? '').replaceAll('`', '') } : undefined;
}

function looksLikePath(written: string): boolean {
  const bare = written.replaceAll('`', '');
  const parts = bare.split(/[/\\]/);
  // An address, a route and the name of a package have slashes too.
  if (parts.length < 2 || /^[/@~]|:|^[\w-]+\.[a-z]{2,}\//.test(bare)) return false;
  if (bare !== written || ROOT_FOLDERS.test(parts[0] ?? '') || /^\.|\/$/.test(bare)) return true;
  const [first = ''] = parts;
  const isNoFolder = ALTERNATIVES.test(first) || BRANCH_PREFIXES.test(first) || technologyNamed(first.toLowerCase());
  return !isNoFolder && parts.every((part) => /[a-z]/.test(part));
}

/** The paths that a text names, as they were typed. */
export function listNamedPaths(text: string): string[] {
  const written = text.match(/(?<![\w@.:/\\-])[\w@.-]{1,100}\/[\w@./-]{0,200}/g) ?? [];
  return written.map((path) => path.replace(/\.$/, '')).filter(looksLikePath);
}
