// Times `forge import` on a transcript that is mostly tool output. For a quick run:
//   npm run bench:import -- --megabytes 100
import { statSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { FORGE, Project } from '../../test/support/host.mjs';
import { peakMegabytes } from './measure.mjs';
import { workingSession } from './scenario.mjs';

const { values } = parseArgs({ options: { megabytes: { type: 'string', default: '1000' } } });

console.log('| Tool output for each prompt | Size | Turns | Speed | Again | Peak memory |\n|---|---|---|---|---|---|');
for (const kilobytes of [1000, 100]) {
  const project = new Project();
  try {
    const { transcript } = workingSession(project, Number(values.megabytes), kilobytes);
    const size = statSync(transcript).size / 1e6;
    const [first, again] = [1, 2].map(() => {
      const start = performance.now();
      const peak = peakMegabytes(project, { command: ['node', FORGE, 'import'] });
      return { peak, speed: `${((1000 * size) / (performance.now() - start)).toFixed(0)} MB/s` };
    });
    const turns = project.forge('export').match(/"record":"turn"/g).length;
    const cells = [`${kilobytes} KB`, `${size.toFixed(0)} MB`, turns, first.speed, again.speed];
    console.log(`| ${cells.join(' | ')} | ${Math.max(first.peak, again.peak).toFixed(0)} MB |`);
  } finally {
    project.remove();
  }
}
