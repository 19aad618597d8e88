// Bundles the program into dist/, so that a copy of bin/, hooks/ and dist/ runs with no node_modules.
// An argument names another folder for it.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const outdir = resolve(root, process.argv[2] ?? 'dist');

// A script that is imported with `?raw` goes in as text.
const rawText = {
  name: 'raw-text',
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.mjs$/ }, ({ path, suffix }) =>
      suffix === '?raw' ? { contents: readFileSync(path), loader: 'text' } : undefined,
    ),
};

const options = {
  absWorkingDir: root,
  outdir,
  outExtension: { '.js': '.cjs' },
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  mainFields: ['module', 'main'],
  // better-sqlite3 needs `bindings` only to find its binary, and src/store/driver.ts hands it that.
  external: ['bindings', './chat.cjs', './llm.cjs', './fact-file.cjs', './survey.cjs', './upgrade.cjs'],
  minifyWhitespace: true,
  minifySyntax: true,
  loader: { '.tsv': 'text', '.md': 'text' },
  plugins: [rawText],
  metafile: true,
  logLevel: 'warning',
};

// The page's files go inside its server's bundle, since the runtime under ~/.forge holds nothing but bundles.
const page = await build({
  absWorkingDir: root,
  entryPoints: ['index.html', 'icon.svg', 'main.tsx', 'style.css'].map((name) => `src/entry/web/page/${name}`),
  outdir: 'page',
  write: false,
  bundle: true,
  minify: true,
  target: 'es2022',
  loader: { '.html': 'copy', '.svg': 'copy' },
  metafile: true,
  logLevel: 'warning',
});
const pageFiles = Object.fromEntries(page.outputFiles.map(({ path, text }) => [basename(path), text]));

const builds = await Promise.all([
  page,
  // Short names make the code cache quicker to load.
  build({ ...options, entryPoints: { hook: 'src/entry/hook/main.ts' }, minifyIdentifiers: true }),
  build({
    ...options,
    entryPoints: {
      cli: 'src/entry/cli/main.ts',
      chat: 'src/entry/cli/chat/main.ts',
      read: 'src/entry/cli/read.ts',
      load: 'src/entry/load/main.ts',
      llm: 'src/features/model/providers/connect.ts',
      survey: 'src/features/skills/survey.ts',
      upgrade: 'src/features/upgrade/upgrade.ts',
      'fact-file': 'src/features/sharing/fact-file.ts',
    },
  }),
  build({ ...options, entryPoints: { mcp: 'src/entry/mcp/main.ts', bridge: 'src/features/search/bridge-client.ts' } }),
  build({
    ...options,
    entryPoints: { ui: 'src/entry/web/main.ts' },
    // `open` uses the system's xdg-open if its own folder is the root. This URL of the root also parses on Windows.
    define: { PAGE_FILES: JSON.stringify(pageFiles), 'import.meta.url': '"file:///C:/"' },
  }),
]);

// src/entry/load runs these two. esbuild leaves non-ASCII characters in regular expressions, and one of them would
// double the script's size in memory.
for (const file of ['hook.cjs', 'read.cjs'].map((name) => join(outdir, name))) {
  const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const code = readFileSync(file, 'utf8').replace(/[\x80-\uffff]/g, escaped);
  const stamp = createHash('sha256').update(code).digest('hex').slice(0, 16);
  writeFileSync(file, `(function(require,__dirname,__filename,hookInput){${code}\n})// ${stamp}`);
}

const bundled = new Set(
  builds
    .flatMap(({ metafile }) => Object.keys(metafile.inputs))
    .flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []),
);
const notices = [...bundled].sort().map((folder) => {
  const licence = readdirSync(join(root, folder)).find((name) => /^licen[cs]e/i.test(name));
  const { name, license } = JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));
  return `## ${name}\n\n${licence ? readFileSync(join(root, folder, licence), 'utf8') : license}`;
});
writeFileSync(join(outdir, 'THIRD-PARTY-NOTICES.md'), notices.join('\n\n'));
