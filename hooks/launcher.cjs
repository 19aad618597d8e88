// `forge init` copies this file to ~/.forge, where every project's hooks find it.
// It runs the project's own Forge if that can use the project's memory, else the runtime that init copied beside it.
const { closeSync, existsSync, openSync, readFileSync, readSync, statSync } = require('node:fs');
const { dirname, join, resolve } = require('node:path');

/** Where an SQLite file's header holds `user_version`, which is the store's format. */
const FORMAT_OFFSET = 60;
/** The first format of the releases that look for the memory in git's directory. */
const FIRST_FORMAT_IN_GIT = 3;

function findProgram(start) {
  let own;
  let plainMemory;
  for (let folder = start; ; folder = dirname(folder)) {
    const installed = join(folder, 'node_modules', 'forge-recall');
    if (existsSync(join(installed, 'dist', 'hook.cjs'))) own ??= installed;
    if (own && existsSync(join(folder, '.forge', 'forge.db'))) plainMemory ??= join(folder, '.forge');
    const isCheckout = existsSync(join(folder, '.git'));
    if (!isCheckout && dirname(folder) !== folder) continue;
    // A clone can bring node_modules and .forge/. Only a memory in git's directory shows that the user chose Forge.
    const memory = own && (isCheckout ? join(findCommonGitFolder(folder), 'forge') : plainMemory);
    const usesOwn = memory && existsSync(memory) && canRead(own, memory, isCheckout ? FIRST_FORMAT_IN_GIT : 0);
    return join(usesOwn ? own : join(__dirname, 'runtime'), 'bin', 'forge.js');
  }
}

function findCommonGitFolder(checkout) {
  const marker = join(checkout, '.git');
  if (!statSync(marker).isFile()) return marker;
  const gitFolder = resolve(checkout, readFileSync(marker, 'utf8').slice('gitdir:'.length).trim());
  const pointer = join(gitFolder, 'commondir');
  return existsSync(pointer) ? resolve(gitFolder, readFileSync(pointer, 'utf8').trim()) : gitFolder;
}

function canRead(installed, memory, leastFormat) {
  try {
    // Releases that name no format read format 2.
    const { storeFormat = 2 } = JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8'));
    const header = Buffer.alloc(4);
    const file = openSync(join(memory, 'forge.db'));
    readSync(file, header, 0, 4, FORMAT_OFFSET);
    closeSync(file);
    return storeFormat >= Math.max(header.readInt32BE(), leastFormat);
  } catch {
    return true; // Forge itself reports a store that cannot be read.
  }
}

try {
  const program = findProgram(process.env.CLAUDE_PROJECT_DIR || process.cwd());
  if (process.argv[2] === '--which') console.log(program);
  else require(program);
} catch {
  const message = 'Forge cannot start: its runtime is missing. Run `forge doctor --fix`.';
  if (process.argv[2] === 'mcp') {
    console.error(message);
    process.exitCode = 1;
  }
  // A failing hook is shown on every turn. Say it once a session, in the way that a hook may.
  if (process.argv[2] === 'recall' && process.env.FORGE_DISABLE !== '1') {
    console.log(JSON.stringify({ systemMessage: message }));
  }
}
