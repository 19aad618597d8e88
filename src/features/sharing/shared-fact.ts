import type { Statement } from '../../facts/facts';
import { fingerprint } from '../../lib/text/hash';

export const FACTS_FOLDER = 'project-memory/facts';

/** The part of a fact that is shared. The quote is left out, because it is part of a turn. */
export type Content = Omit<Statement, 'quote' | 'confidence' | 'branch' | 'personal'>;

/** A parsed file. One that is written by hand may have only the content. */
export interface SharedFact {
  id?: string;
  author?: string;
  date?: string;
  content: Content;
}

export function pickSharedContent(fact: Content): Content {
  const { kind, text, commitment, strength, scope, condition, category, reason, state, priority, due } = fact;
  const [alternatives, options] = [fact.alternatives, fact.options].map((list) => (list?.length ? list : undefined));
  const own = { commitment, strength, scope, condition, category, reason, alternatives, options, state, priority, due };
  const { path, branch } = fact.appliesTo ?? {};
  const appliesTo = path || branch ? { path, branch } : undefined;
  return {
    kind,
    text,
    appliesTo,
    ...own,
    overrides: fact.overrides,
    keptOver: fact.keptOver,
    keptBeside: fact.keptBeside,
  };
}

/** Equal for two files that differ only in formatting or encoding. */
export function digestContent(content: Content): string {
  return fingerprint(JSON.stringify(pickSharedContent(content)));
}
