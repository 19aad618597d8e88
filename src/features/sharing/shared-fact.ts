import type { Statement } from '../../facts/facts';
import { fingerprint } from '../../lib/text/hash';

export const FACTS_FOLDER = 'project-memory/facts';

/** What leaves the machine. The quote is part of a turn, and turns never do. */
export type Content = Omit<Statement, 'quote' | 'confidence' | 'branch'>;

/** One file. A person who writes one by hand may leave out all but the content. */
export interface SharedFact {
  id: string | undefined;
  author: string | undefined;
  date: string | undefined;
  content: Content;
}

export function pickSharedContent(fact: Content): Content {
  const { kind, text, commitment, strength, scope, condition, category, reason, state, priority, due } = fact;
  const [alternatives, options] = [fact.alternatives, fact.options].map((list) => (list?.length ? list : undefined));
  const own = { commitment, strength, scope, condition, category, reason, alternatives, options, state, priority, due };
  return { kind, text, ...own, keptOver: fact.keptOver, keptBeside: fact.keptBeside };
}

/** The same for two files that differ only in how they were saved. */
export function digestContent(content: Content): string {
  return fingerprint(JSON.stringify(pickSharedContent(content)));
}
