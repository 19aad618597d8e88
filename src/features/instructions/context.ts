// What the headings and lead-ins above a sentence do to it. "Use npm" under "Legacy app" is no rule for the project.
import { memoise } from '../../lib/text/memo';
import { technologyNamed } from '../../lib/text/technologies';
import { extractTerms } from '../../lib/text/terms';

/**
 * `general`: it holds for the whole project. `topical`: it stands under words that may limit it, such as "Billing".
 * `limited`: it holds only sometimes or somewhere, or is an example, a plan or history.
 */
export type Reach = 'general' | 'topical' | 'limited';

// A longer lead-in could say anything about what follows it.
const MAX_CONTEXT_CHARACTERS = 400;

const GENERAL_WORDS = `rule convention guideline guide guidance instruction standard style code coding general global
  important critical note key core main hard basic essential mandatory required requirement constraint principle practice best
  preference personal policy decision overview summary context memory index user feedback tech technology stack tool tooling
  toolchain architecture design pattern structure development dev develop workflow process setup started start quick command
  script build environment package manager management dependency library git commit branch pull request pr review
  version control security safety quality formatting format lint naming language communication response behavior behaviour
  claude md agent assistant ai team follow following working work misc miscellaneous gotcha reminder warning tip
  error handling logging database data deployment release common`;
// Each names a part of a project or of its life, and limits a sentence that does not name it too.
const PART_WORDS = `app application site website service worker dashboard admin module folder client server cli sdk plugin
  extension documentation test e2e frontend backend web mobile ios android desktop windows macos linux ci staging
  production hotfix prototype migration email`;
const LIMITING_PHRASES = `legacy,old,older,deprecated,obsolete,outdated,out of date,previous,previously,former,formerly,
  history,historical,archive,archived,superseded,removed,rejected,alternatives?,considered,examples?,samples?,templates?,
  bad,wrong,incorrect,mistakes?,myths?,pitfalls?,anti-?patterns?,ideas?,proposals?,proposed,drafts?,future,planned,
  roadmap,todo,questions?,options?,optional,maybe,ignore,no longer,if,when,whenever,while,unless,until,during,before,
  after,except,exceptions?,only,temporary,temporarily,troubleshooting`;
const LIMITING_WORDS = new RegExp(`\\b(?:${LIMITING_PHRASES.replace(/,\s*/g, '|')})\\b`, 'i');
const FOLDER = /[\w-]\/(?:[\w*-]+\/|[`\s):]|$)|\b(?:packages|apps|services|src|libs)\//;
const FORBIDDING_WORDS = /\b(?:never|not|no|don'?ts?|avoid|forbidden|prohibited|banned|disallowed)\b|❌|🚫|⛔/i;
const PLAIN_BAN =
  /^\W*(?:you (?:must|should) )?(?:never|do not|don'?ts?|must not|what not to do)(?: do| do this| do these| use)?\W*$/i;

export interface Context {
  /** Words that may narrow what stands under them. */
  topic: string[];
  isLimiting: boolean;
  /** `plainly` if it turns each item into a ban, as "Never:" does. */
  forbids: 'plainly' | 'maybe' | undefined;
}

const termsOf = memoise((words) => new Set(extractTerms(words)));

export const parseContext = memoise((written): Context => {
  if (written.length > MAX_CONTEXT_CHARACTERS) return { topic: [], isLimiting: true, forbids: undefined };
  const text = written.replaceAll('’', "'");
  const forbids = PLAIN_BAN.test(text) ? 'plainly' : FORBIDDING_WORDS.test(text) ? 'maybe' : undefined;
  const topic = extractTerms(text).filter((term) => !termsOf(GENERAL_WORDS).has(term) && !/^\d+$/.test(term));
  return {
    topic: forbids === 'plainly' ? [] : topic,
    isLimiting: LIMITING_WORDS.test(text) || FOLDER.test(text),
    forbids,
  };
});

export function findReach(sentence: string, contexts: Context[]): Reach {
  if (contexts.some(({ isLimiting }) => isLimiting)) return 'limited';
  const topic = contexts.flatMap((context) => context.topic);
  if (topic.length === 0) return 'general';
  // "Payments" does not narrow "Use Stripe", nor "Money" a sentence about money.
  const terms = extractTerms(sentence);
  const own = [...terms, ...terms.flatMap((term) => [...termsOf(technologyNamed(term)?.family ?? '')])];
  const added = topic.filter((term) => !own.includes(term));
  if (added.some((term) => termsOf(PART_WORDS).has(term))) return 'limited';
  return added.length > 0 ? 'topical' : 'general';
}
