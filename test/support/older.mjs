// A project as the release with store format 2 left it. test/fixtures/installed-2 holds files that its init wrote.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { put } from './files.mjs';
import { CHECKOUT } from './host.mjs';
import { scratchProject } from './scratch.mjs';

export const fixture = (...path) => join(CHECKOUT, 'test', 'fixtures', ...path);

/** Stands in for that release's program, whose hooks say nothing where there is no `.forge/`. */
export function putOlderForge(folder, version = '0.1.0') {
  put(folder, 'package.json', JSON.stringify({ version }));
  put(folder, 'dist/hook.cjs', '');
  return put(folder, 'bin/forge.js', `console.log(process.argv[2] === '--version' ? '${version}' : '');`);
}

export function putOlderMemory(root) {
  put(root, '.forge/.gitignore', '*\n');
  cpSync(fixture('format-2', 'forge.db'), join(root, '.forge', 'forge.db'));
  cpSync(fixture('installed-2', 'state.json'), join(root, '.forge', 'state.json'));
}

export function olderProject(options) {
  const project = scratchProject({ init: false, ...options });
  putOlderMemory(project.dir);
  for (const name of ['settings.json', 'settings.local.json'])
    cpSync(fixture('installed-2', 'settings.json'), join(project.dir, '.claude', name));
  cpSync(fixture('installed-2', 'launcher.txt'), join(project.home, '.forge', 'launcher.cjs'));
  putOlderForge(join(project.home, '.forge', 'runtime'));
  return project;
}
