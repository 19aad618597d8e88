// Finds facts that an instruction file contradicts. A false alarm costs more than a miss, so only plain cases count.
import { type Fact, isAgentsOwn, type Kind } from '../../facts/facts';
import type { InstructionFile } from '../../hosts/instruction-files';
import { technologyNamed } from '../../lib/text/technologies';
import { collectStatedKeys, isStated } from './duplicates';
import { type FileStatement, listOwnKeywords, listStatements, listToolKeywords } from './statements';
import { areOpposed, areRivals, listToolStances, type ToolStance } from './tool-stances';
import { keyOf, parseWordings, removeReason, splitSentences, type Wording } from './wording';

export const BINDING_KINDS: readonly Kind[] = ['constraint', 'rejection', 'lesson', 'decision'];

// Parsing a sentence's grammar is slow, so a hook does it for no more of a file's sentences than this.
const MAX_TOOL_STATEMENTS = 300;
// A shorter description, such as "Port 3000", does not say what its number is for.
const MIN_DESCRIPTION_WORDS = 4;

export interface Conflict {
  fact: Fact;
  /** What the fact says that the lines deny. It stays the same when a note rewords the fact. */
  point: string;
  /** At least one. */
  lines: FileStatement[];
}

/** A branch's own fact is meant to override wider rules. */
export function canConflict(fact: Fact): boolean {
  const isStanding = fact.status === 'active' && !fact.guess && fact.commitment !== 'exploring';
  return isStanding && BINDING_KINDS.includes(fact.kind) && !isAgentsOwn(fact) && !fact.appliesTo?.branch;
}

export function findConflicts(facts: Fact[], files: InstructionFile[]): Conflict[] {
  const candidates = files.length > 0 ? facts.filter(canConflict) : [];
  if (candidates.length === 0) return [];
  const keywords = candidates.flatMap(({ text }) => [...listOwnKeywords(text), ...listToolKeywords(text)]);
  const statements = listStatements(files, keywords);
  const stated = collectStatedKeys(statements);
  const byPattern = new Map<string, FileStatement[]>();
  for (const statement of statements) {
    const alike = byPattern.get(toPattern(statement)) ?? [];
    byPattern.set(toPattern(statement), alike);
    alike.push(statement);
  }
  const stances = statements
    .filter(({ isDirective, words }) => isDirective && words.some(technologyNamed))
    .slice(0, MAX_TOOL_STATEMENTS)
    .flatMap((statement) => listToolStances(statement.sentence).map((stance) => ({ ...stance, statement })));

  return candidates.flatMap((fact) => {
    if (isStated(fact, stated)) return [];
    const sentences = splitSentences(fact.text);
    const wordings = sentences.flatMap((sentence) => parseWordings(removeReason(sentence)));
    const namesTool = stances.length > 0 && wordings.some(({ words }) => words.some(technologyNamed));
    const found = [
      ...(namesTool ? sentences : []).flatMap(listToolStances).map((stance) => ({
        point: keyOf({ isNegative: stance.isBan, words: [stance.tool.name] }),
        lines: findLinesAgainstStance(fact, stance, stances),
      })),
      ...wordings.map((wording) => ({
        point: keyOf(wording),
        lines: (byPattern.get(toPattern(wording)) ?? []).filter((line) => deniesWording(fact, wording, line)),
      })),
    ];
    const conflict = found.find(({ lines }) => lines.length > 0);
    if (!conflict) return [];
    const distinct = new Map(conflict.lines.map((line) => [`${line.file.path}:${line.line}`, line]));
    return { fact, point: conflict.point, lines: [...distinct.values()] };
  });
}

/** The words with a mark for each number. */
function toPattern({ words }: Wording): string {
  return words.join(' ').replace(/\b\d[\d.]*/g, '#');
}

/** The same words with the opposite sense, or with another number. */
function deniesWording(fact: Fact, wording: Wording, line: FileStatement): boolean {
  const hasSameNumbers = wording.words.join() === line.words.join();
  if (wording.isNegative !== line.isNegative) return hasSameNumbers && (line.isDirective || line.words.length > 1);
  if (hasSameNumbers || !holdEverywhere(fact, line)) return false;
  // Two ports or two supported versions can both be meant, and so can two bans.
  const isLimit = wording.words.some((word) => ['than', 'over', 'above', 'exceed', 'exceeds'].includes(word));
  if (wording.words.some((word) => word.startsWith('support')) || (wording.isNegative && !isLimit)) return false;
  return line.isDirective || line.words.length >= MIN_DESCRIPTION_WORDS;
}

function findLinesAgainstStance(
  fact: Fact,
  stance: ToolStance,
  stances: (ToolStance & { statement: FileStatement })[],
): FileStatement[] {
  const isChosenToo = stances.some(({ tool, isBan }) => !isBan && tool.name === stance.tool.name);
  return stances
    .filter(
      (other) =>
        areOpposed(stance, other) ||
        (!isChosenToo && holdEverywhere(fact, other.statement) && areRivals(stance, other)),
    )
    .map(({ statement }) => statement);
}

/** Where one of the two may be about a part of the project, another tool or number is no contradiction. */
function holdEverywhere(fact: Fact, { reach, file }: FileStatement): boolean {
  return reach === 'general' && file.loaded !== 'sometimes' && !fact.appliesTo?.path;
}
