import type { InstructionFile } from '../../../hosts/instruction-files';
import { findLoadedFacts } from '../../instructions/duplicates';
import type { BriefInput } from './brief';

/** Leaves out what the agent has from files such as CLAUDE.md. Those facts do not count as left out for lack of room. */
export function dropLoadedFacts(input: BriefInput, files: InstructionFile[], sessionStart?: string): BriefInput {
  const loaded = findLoadedFacts(input.facts, files, sessionStart).map(({ id }) => id);
  const facts = input.facts.filter(({ id }) => !loaded.includes(id));
  return { ...input, facts, loaded, factCount: input.factCount - loaded.length };
}

/** How many more characters of facts a brief must choose from, since up to that many may be dropped. */
export function measureDroppable(files: InstructionFile[], limit: number): number {
  const length = files.reduce((sum, { text }) => sum + text.length, 0);
  return Math.min(length, limit);
}
