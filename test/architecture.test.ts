// Biome forbids import cycles, and knip dead code. This keeps each folder's imports pointing down.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT } from './support/host.mjs';

const FACES = ['cli', 'hook', 'load', 'mcp', 'web'];
const PURE = ['text', 'language', 'memory', 'brief', 'extract', 'notes', 'skills', 'team'];
/** From the bottom. A folder may import those before it, except that no face imports another. */
const ORDER = [...PURE, 'store', 'claude', 'codex', 'llm', 'project', 'http', ...FACES];
const PURE_PACKAGES = ['marked', 'node:crypto', 'stemmer', 'yaml', 'zod/mini'];

const SOURCE = join(CHECKOUT, 'src');
const files = readdirSync(SOURCE, { recursive: true })
  .filter((file) => /\.tsx?$/.test(file))
  .map((file) => ({ file, folder: file.split(sep)[0], text: readFileSync(join(SOURCE, file), 'utf8') }));
const imports = files.flatMap(({ file, folder, text }) =>
  [...text.matchAll(/\b(?:from |import ?\(?|require\()'([^']+)'/g)].map(([, name]) => ({
    line: `${file} imports ${name}`,
    from: folder,
    ...(name.startsWith('.') ? { to: join(dirname(file), name).split(sep)[0] } : { library: name }),
  })),
);
const linesWhere = (isWrong) => imports.filter(isWrong).map(({ line }) => line);

test('every folder has its place in the order', () => {
  expect([...new Set(files.map(({ folder }) => folder))].sort()).toEqual(ORDER.toSorted());
  expect(imports.length).toBeGreaterThan(files.length);
});

test('imports run from the faces, through project/, to the pure core', () => {
  const isUpward = ({ from, to }) => FACES.includes(to) || ORDER.indexOf(to) > ORDER.indexOf(from);
  expect(linesWhere((link) => link.to !== link.from && isUpward(link))).toEqual([]);
});

test('project/ is the only way to the store', () => {
  expect(linesWhere(({ from, to }) => to === 'store' && !['store', 'project'].includes(from))).toEqual([]);
  expect(linesWhere(({ from, library }) => /sqlite/.test(library ?? '') && from !== 'store')).toEqual([]);
  const reaching = files.filter(({ folder, text }) => FACES.includes(folder) && /\bdb\.\w+\(/.test(text));
  expect(reaching.map(({ file }) => file)).toEqual([]);
});

test('the pure core reaches no file, process or network', () => {
  expect(linesWhere(({ from, library }) => PURE.includes(from) && library && !PURE_PACKAGES.includes(library))).toEqual(
    [],
  );
});
