// Which tools a sentence chooses or bans, and whether two such stances can both hold.
import {
  listEssentialTerms,
  listPurposeTerms,
  type Position,
  parsePosition,
  parseWordList,
} from '../../facts/compare/position';
import type { Thing } from '../../lib/language/claim';
import type { Technology } from '../../lib/text/technologies';
import { measureCoverage } from '../../lib/text/terms';
import { removeReason } from './wording';

export interface ToolStance {
  tool: Technology;
  isBan: boolean;
  /** What it is chosen or banned for, apart from the tool's usual job. Empty if that is everything. */
  purpose: string[];
  /** The sentence names that job, as in "Stripe for payments". */
  namesJob: boolean;
}

// A project has one of each group. Other tools of one kind, such as Jest and pytest, often stand side by side.
const EXCLUSIVE_TOOLS = [
  'npm pnpm yarn',
  'poetry uv pipenv pdm',
  'jest vitest mocha',
  'pytest unittest',
  'playwright cypress',
  'postgres mysql mariadb',
  'prisma drizzle typeorm sequelize',
  'react vue svelte angular',
  'express fastify koa hono',
  'django flask fastapi',
  'redux zustand mobx',
  'zod yup joi valibot',
  'maven gradle',
  'webpack vite',
  'tabs spaces',
].map((group) => group.split(' '));
// Naming the job does not make these rivals: a project may have several languages, each with its own tools.
const SHARED_JOBS = /^(?:language|test|lint|formatter|config|naming|validation|logging|http|api|bundler|backend|orm)/;
// Words for a purpose that leave nothing out.
const WHOLE_PURPOSES = 'manager management install installation command script new team work';
const PROVISO =
  /\b(?:unless|except|if|when|whenever|until|without|only|directly|globally|too|also|as well|alongside|either)\b/i;

export function listToolStances(sentence: string): ToolStance[] {
  const claim = removeReason(sentence).replace(/\b\d(?: |-)(?=spaces)/, '');
  if (PROVISO.test(claim) || (/\bor\b/i.test(claim) && !/\b(?:never|not|no|don't|avoid)\b.* or /i.test(claim)))
    return [];
  const position = parsePosition({ kind: 'decision', text: claim });
  const purpose = listPurposeTerms(position).filter((term) => !parseWordList(WHOLE_PURPOSES).includes(term));
  const toStance = (isBan: boolean) => (thing: Thing) =>
    thing.technology && thing.whole && listEssentialTerms(thing).length === 1
      ? { tool: thing.technology, isBan, purpose, namesJob: position.purpose.length > 0 }
      : [];
  const stances = [...position.favours.flatMap(toStance(false)), ...position.opposes.flatMap(toStance(true))];
  return stances.length > 0 ? stances : readDescribedChoice(position);
}

/** "Dependencies are installed with pnpm" and "The database is MySQL" name nothing but a tool and its job. */
function readDescribedChoice({ sentence }: Position): ToolStance[] {
  const [tool] = sentence.tools;
  if (!tool || !sentence.hasWord('is are') || sentence.hasWord('not no never')) return [];
  const others = sentence.terms.filter((term) => term !== tool.name);
  const namesOnlyJob = measureCoverage(others, parseWordList(`${tool.family} ${WHOLE_PURPOSES}`)) === 1;
  return namesOnlyJob ? [{ tool, isBan: false, purpose: [], namesJob: true }] : [];
}

/** Whether one bans the tool that the other chooses, wherever it is chosen. */
export function areOpposed(left: ToolStance, right: ToolStance): boolean {
  if (left.tool.name !== right.tool.name || left.isBan === right.isBan) return false;
  const [ban, choice] = left.isBan ? [left, right] : [right, left];
  if (ban.purpose.length > 0) return measureCoverage(ban.purpose, choice.purpose) === 1;
  return !ban.namesJob || choice.purpose.length === 0;
}

/** Whether they choose two tools for one place. */
export function areRivals(left: ToolStance, right: ToolStance): boolean {
  if (left.isBan || right.isBan || left.tool.name === right.tool.name) return false;
  if (left.tool.family !== right.tool.family || left.purpose.toSorted().join() !== right.purpose.toSorted().join())
    return false;
  if (EXCLUSIVE_TOOLS.some((group) => group.includes(left.tool.name) && group.includes(right.tool.name))) return true;
  return left.purpose.length > 0 || (left.namesJob && right.namesJob && !SHARED_JOBS.test(left.tool.family));
}
