import { withOwnerOf } from '../../features/edit/global';
import { explainFact, formatExplanation, toExplanationJson } from '../../features/search/why';
import { addCommand, type ForgeCommand } from '../terminal/command';
import { type CommonOptions, colours, printResult } from '../terminal/output';

export function addWhyCommand(program: ForgeCommand): void {
  addCommand(
    program,
    'why <id>',
    "show a fact's quote, the proposal that it answered, and its history",
  ).actionInProject((project, id: string, options: CommonOptions) => {
    const explanation = withOwnerOf(project, id, (owner) => explainFact(owner, id));
    printResult(options, toExplanationJson(explanation), () => formatExplanation(explanation, colours));
  });
}
