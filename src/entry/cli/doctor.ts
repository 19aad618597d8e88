import type { Check } from '../../features/doctor/doctor';
import { toOneLine } from '../../lib/text/controls';
import { addCommand, type ForgeCommand } from '../terminal/command';
import { START_HERE } from '../terminal/help';
import { type CommonOptions, colours, print, printResult } from '../terminal/output';
import { askYesOrNo, canAsk } from './prompts';

type DoctorOptions = CommonOptions & { fix?: boolean };

// Loaded on demand: it needs zod and execa, which would slow every other command down.
const loadDoctor = () => import('../../features/doctor/doctor');

export function addDoctorCommand(program: ForgeCommand): void {
  addCommand(program, 'doctor', 'check that Forge works here, and say how to fix it')
    .description(
      'It checks the hooks, the MCP server, SQLite, the memory and the last capture, and exits with 1 if it finds a fault.',
    )
    .helpGroup(START_HERE)
    .option('--fix', 'make the repairs that are safe, and offer to redact stored secrets, which cannot be undone')
    .action(async (options: DoctorOptions) => {
      const checks = await runDoctor(options);
      printResult(options, checks, () => checks.flatMap(formatCheck));
      if (checks.some(({ ok }) => !ok)) process.exitCode = 1;
    });

  // Doctor runs this in the copy of Forge that the hooks use, to learn which SQLite driver works there.
  program.command('driver', { hidden: true }).action(async () => print((await loadDoctor()).driverName()));
}

async function runDoctor(options: DoctorOptions): Promise<Check[]> {
  const { runChecks } = await loadDoctor();
  const checks = runChecks(process.cwd(), options.fix === true, options.yes);
  const secrets = checks.find(({ name, ok, cure }) => name === 'secrets' && ok && cure);
  if (!secrets || !options.fix || !canAsk(options)) return checks;
  if (!(await askYesOrNo(`Forge found ${secrets.detail}. Redact now? This cannot be undone.`))) return checks;
  return runChecks(process.cwd(), true, true).map((check, index) => (checks[index]?.fixed ? checks[index] : check));
}

function formatCheck({ name, ok, detail, cure, fixed }: Check): string[] {
  const verdict = ok ? colours.green(fixed ? 'fixed' : 'ok   ') : colours.red('FAULT');
  const extra = [fixed, cure].flatMap((line) => (line ? `${' '.repeat(22)}${toOneLine(line)}` : []));
  return [`${verdict}  ${name.padEnd(13)}  ${toOneLine(detail)}`, ...extra];
}
