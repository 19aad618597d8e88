// Runs a TypeScript file on Node 20, which cannot strip types by itself.
import { spawnSync } from 'node:child_process';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

const [entry, ...args] = process.argv.slice(2);
const root = fileURLToPath(new URL('..', import.meta.url));
const outfile = join(root, 'node_modules', '.cache', `${basename(entry, '.ts')}.cjs`);

buildSync({
  entryPoints: [entry],
  outfile,
  bundle: true,
  platform: 'node',
  external: ['bindings', './llm.cjs', './fact-file.cjs', './survey.cjs', './upgrade.cjs'],
  loader: { '.tsv': 'text', '.md': 'text' },
});
process.exitCode = spawnSync(process.execPath, [outfile, ...args], { stdio: 'inherit' }).status ?? 1;
