import { withOwnerOf } from '../../features/edit/global';
import { explainFact, formatExplanation, toExplanationJson } from '../../features/search/why';
import { addCommand, type ForgeCommand } from '../terminal/command';
import { type CommonOptions, colours, printResult } from '../terminal/output';

export function addWhyCommand(program: ForgeCommand): void {
  addCommand(program, 'why <id>', 'show where a fact came from, and how it has changed')
    .description("It gives your own words, and the agent's proposal if they answered one. `forge list` shows the ids.")
    .actionInProject((project, id: string, options: CommonOptions) => {
      const explanation = withOwnerOf(project, id, (owner) => explainFact(owner, id));
      printResult(options, toExplanationJson(explanation), () => formatExplanation(explanation, colours));
    });
}
