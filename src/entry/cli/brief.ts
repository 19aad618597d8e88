import { Option } from 'commander';
import { LIMITS, type Occasion } from '../../features/recall/brief/brief';
import { briefLimitOf, previewBrief } from '../../features/recall/recall';
import { addCommand, type ForgeCommand } from '../terminal/command';
import { START_HERE } from '../terminal/help';
import { type CommonOptions, colours, print, printResult } from '../terminal/output';

export function addBriefCommand(program: ForgeCommand): void {
  addCommand(program, 'brief', 'show what the agent is told about this project')
    .description(
      `This is the brief, exactly as the agent gets it. It has at most ${LIMITS.start} characters at a session's start, ${LIMITS.compaction} after a compaction and ${LIMITS.subagent} for a subagent. \`forge init --recall-size\` makes it shorter.`,
    )
    .helpGroup(START_HERE)
    .addOption(new Option('--for <occasion>', 'which brief').choices(Object.keys(LIMITS)).default('start'))
    .actionInProject((project, options: CommonOptions & { for: Occasion }) => {
      const brief = project.db.read(() => previewBrief(project, options.for));
      const formatLines = () =>
        brief.text.split('\n').map((line) => (line.startsWith('#') ? colours.bold(line) : line));
      if (options.json || brief.text)
        printResult(options, { ...brief, limit: briefLimitOf(project, options.for) }, formatLines);
      else if (process.stdout.isTTY)
        print(colours.dim('Nothing yet. Talk to your agent here, or try `forge remember`.'));
    });
}
