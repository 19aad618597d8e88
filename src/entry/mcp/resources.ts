import { holdsOnBranch } from '../../facts/facts';
import { rankFacts } from '../../facts/rank';
import { readFactsWithGlobal, readTensions } from '../../features/browse/read';
import { buildBrief } from '../../features/recall/recall';
import { branchAt } from '../../workspace/locate';
import { nameOf, type Project } from '../../workspace/open';
import { takeWhileFitting, toFactView, toTensionView } from './views';

// Claude Code replaces a result of about 50,000 characters with the path of a file.
const MAX_CHARACTERS = 40_000;

export interface Resource {
  description: string;
  mimeType: 'text/markdown' | 'application/json';
  read(project: Project): string;
}

export const RESOURCES: Record<string, Resource> = {
  brief: {
    description: 'What a new session should know',
    mimeType: 'text/markdown',
    read: (project) => buildBrief(project, 'start').text || 'Forge has kept nothing in this project yet.',
  },
  model: {
    description: 'The active facts, strongest first',
    mimeType: 'application/json',
    read(project) {
      const branch = branchAt(project.checkout);
      const confirmed = readFactsWithGlobal(project, {}).filter((fact) => !fact.guess && holdsOnBranch(fact, branch));
      const views = rankFacts(confirmed, new Date().toISOString()).map(({ fact }) => toFactView(fact));
      return formatJsonList(project, 'facts', views);
    },
  },
  tensions: {
    description: 'Facts that conflict, newest first',
    mimeType: 'application/json',
    read: (project) => formatJsonList(project, 'tensions', readTensions(project, false).reverse().map(toTensionView)),
  },
};

function formatJsonList(project: Project, name: string, items: object[]): string {
  const shown = takeWhileFitting(items, MAX_CHARACTERS);
  return JSON.stringify({ project: nameOf(project), [name]: shown, leftOut: items.length - shown.length });
}
