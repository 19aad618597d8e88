import type { Fact } from '../../facts/facts';
import type { InstructionFile } from '../../hosts/instruction-files';
import { technologyNamed } from '../../lib/text/technologies';
import { type FileStatement, listOwnKeywords, listStatements } from './statements';
import { keyOf, parseWordings, splitSentences, type Wording } from './wording';

// A statement this long names its own subject, so that a heading such as "Billing" does not change what it says.
const SELF_CONTAINED_WORDS = 4;

/**
 * The facts that the agent has already, because the files that its client loaded say all that they say.
 * `sessionStart` is when the agent's session began, if it has.
 */
export function findLoadedFacts(facts: Fact[], files: InstructionFile[], sessionStart?: string): Fact[] {
  const inView = files.filter(
    ({ loaded, changedAt }) =>
      loaded === 'now' || (loaded === 'at start' && changedAt < Date.parse(sessionStart ?? '')),
  );
  const candidates = inView.length > 0 ? facts.filter(saysOnlyItsText) : [];
  if (candidates.length === 0) return [];
  const keywords = candidates.flatMap(({ text }) => listOwnKeywords(text));
  const stated = collectStatedKeys(listStatements(inView, keywords));
  return candidates.filter((fact) => isStated(fact, stated));
}

export function collectStatedKeys(statements: FileStatement[]): Set<string> {
  const holding = statements.filter(({ reach, words }) => reach === 'general' || words.length >= SELF_CONTAINED_WORDS);
  return new Set(holding.flatMap((statement) => [keyOf(statement), keyOf(withoutToolsJob(statement))]));
}

export function isStated({ text }: Fact, stated: Set<string>): boolean {
  return splitSentences(text)
    .flatMap(parseWordings)
    .every((wording) => wording.words.join('') !== '' && stated.has(keyOf(wording)));
}

/** A brief's line says more than the text if the fact is open work, locked, scoped, or has a reason beside its text. */
function saysOnlyItsText({ kind, commitment, appliesTo, reason, text }: Fact): boolean {
  if (kind === 'task' || kind === 'exploration' || commitment === 'locked' || appliesTo?.branch) return false;
  return [reason, appliesTo?.path].every((detail) => !detail || text.includes(detail));
}

/** "Use pnpm for package management" also says "Use pnpm". A ban for one purpose does not say the whole ban. */
function withoutToolsJob(wording: Wording): Wording {
  const [tool = '', ...purpose] = wording.words;
  const [job] = technologyNamed(tool)?.family.split(' ') ?? [];
  const isJob =
    job && new RegExp(`^(?:for|as) (?:our |all )?${job}(?:s|ing| manager| management)?$`).test(purpose.join(' '));
  return isJob && !wording.isNegative ? { ...wording, words: [tool] } : wording;
}
