// The rules of docs/architecture.md. They hold for every import: static, dynamic, or only of a type.
import { readdirSync, readFileSync } from 'node:fs';
import { posix, sep } from 'node:path';
import { expect, test } from 'vitest';

/** From the top. A layer may import itself and those after it. */
const LAYERS = ['entry', 'features', 'hosts', 'facts', 'workspace', 'store', 'lib'];
const FACES = ['cli', 'hook', 'load', 'mcp', 'web'];
/** The one folder under hosts/ that is not a host's own. */
const SHARED_BY_HOSTS = 'settings';

/** For each feature, the features that it may import. Code that several features need belongs in a lower layer. */
const FEATURE_IMPORTS = {
  browse: ['compactions', 'recall'],
  capture: ['edit', 'recall'],
  chat: ['browse', 'capture'],
  doctor: ['capture', 'instructions', 'model', 'review', 'sharing', 'skills', 'upgrade'],
  edit: ['browse'],
  handoff: ['edit', 'model', 'recall'],
  import: ['capture', 'model', 'purge'],
  purge: ['capture', 'skills'],
  recall: ['instructions'],
  review: ['import', 'recall'],
  search: ['browse'],
  setup: ['model', 'upgrade'],
  skills: ['model'],
  sync: ['export', 'import'],
  upgrade: ['export', 'import'],
};

/** These work on text and values alone, so that tests and benchmarks can run them without a project. */
const PURE_FOLDERS = ['facts/compare/', 'facts/extract/', 'lib/language/', 'lib/search/', 'lib/secrets/', 'lib/text/'];
const PURE_PACKAGES = ['@exodus/bytes/encoding-lite.js', 'jsonc-parser', 'node:crypto', 'node:util', 'stemmer', 'yaml'];

const SOURCE = new URL('../src/', import.meta.url);
const files = readdirSync(SOURCE, { recursive: true })
  .filter((file) => /\.tsx?$/.test(file))
  .map((file) => file.replaceAll(sep, '/'));

/** `to` is the imported source file, and `library` the imported package. Data files and bundles have neither. */
const imports = files.flatMap((from) => {
  const text = readFileSync(new URL(from, SOURCE), 'utf8');
  return [...text.matchAll(/\b(?:from |import ?\(?|require\()'([^']+)'/g)].map(([, name]) => {
    if (!name.startsWith('.')) return { from, library: name };
    const path = posix.join(posix.dirname(from), name);
    return { from, to: [`${path}.ts`, `${path}.tsx`].find((file) => files.includes(file)) };
  });
});
const sourceImports = imports.filter(({ to }) => to);

const layerOf = (file) => file.split('/')[0];
/** The folder directly under `layer` that holds the file, if there is one. */
const folderUnder = (layer, file) => new RegExp(`^${layer}/([^/]+)/`).exec(file)?.[1];
const listImports = (list, isWrong) => list.filter(isWrong).map((link) => `${link.from} → ${link.to ?? link.library}`);

test('every file is in a layer, and its imports are found', () => {
  expect([...new Set(files.map(layerOf))].sort()).toEqual(LAYERS.toSorted());
  expect(sourceImports.length).toBeGreaterThan(files.length);
});

test('imports go downwards only', () => {
  const isUpward = ({ from, to }) => LAYERS.indexOf(layerOf(to)) < LAYERS.indexOf(layerOf(from));
  expect(listImports(sourceImports, isUpward)).toEqual([]);
});

test('no files import each other in a cycle', () => {
  expect(findCycles(sourceImports)).toEqual([]);
});

test('a face is imported by nothing outside it', () => {
  const reachesIntoFace = ({ from, to }) =>
    FACES.includes(folderUnder('entry', to)) && folderUnder('entry', from) !== folderUnder('entry', to);
  expect(listImports(sourceImports, reachesIntoFace)).toEqual([]);
});

test('the imports between features are exactly those listed, and form no cycle', () => {
  const found = sourceImports
    .map(({ from, to }) => ({ from: folderUnder('features', from), to: folderUnder('features', to) }))
    .filter(({ from, to }) => from && to && from !== to);
  const listed = Object.entries(FEATURE_IMPORTS).flatMap(([from, targets]) => targets.map((to) => `${from} → ${to}`));
  expect([...new Set(listImports(found, Boolean))].sort()).toEqual(listed.sort());
  expect(findCycles(found)).toEqual([]);
});

test("a host's folder is imported only by itself and by the lists of hosts", () => {
  const reachesIntoHost = ({ from, to }) => {
    const host = folderUnder('hosts', to);
    const isAllowed = folderUnder('hosts', from) === host || ['hosts/hosts.ts', 'hosts/setups.ts'].includes(from);
    return host && host !== SHARED_BY_HOSTS && !isAllowed;
  };
  expect(listImports(sourceImports, reachesIntoHost)).toEqual([]);
});

test('only the store loads SQLite, and the faces run no SQL', () => {
  expect(listImports(imports, ({ from, library }) => /sqlite/.test(library) && layerOf(from) !== 'store')).toEqual([]);
  const runsSql = (file) => /\bdb\.(?!read\b|write\b|close\b)\w+[(<]/.test(readFileSync(new URL(file, SOURCE), 'utf8'));
  expect(files.filter((file) => layerOf(file) === 'entry' && runsSql(file))).toEqual([]);
});

test('the pure folders load no package that reaches a file, a process or the network', () => {
  const isImpure = ({ from, library }) =>
    library && PURE_FOLDERS.some((folder) => from.startsWith(folder)) && !PURE_PACKAGES.includes(library);
  expect(listImports(imports, isImpure)).toEqual([]);
});

function findCycles(links) {
  const cycles = [];
  const visited = new Set();
  const visit = (node, path) => {
    if (path.includes(node)) cycles.push([...path.slice(path.indexOf(node)), node].join(' → '));
    if (visited.has(node)) return;
    visited.add(node);
    for (const { from, to } of links) if (from === node) visit(to, [...path, node]);
  };
  for (const { from } of links) visit(from, []);
  return cycles;
}
