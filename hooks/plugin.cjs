// What the plugin's hooks and MCP server run. Forge knows by this file's name that it is running as the plugin.
const { existsSync } = require('node:fs');
const { isBuiltin } = require('node:module');
const { dirname, join } = require('node:path');

/** The plugin's own Forge, unless it cannot work and `forge init` has left a copy that can. */
function findRoot() {
  const own = dirname(__dirname);
  const isBuilt = (root) => existsSync(join(root, 'dist', 'hook.cjs'));
  // An unpacked tarball has no SQLite binary, and Node 20 has no SQLite of its own.
  const hasBinary = (modules) => existsSync(join(modules, 'better-sqlite3/build/Release/better_sqlite3.node'));
  if (isBuilt(own) && (isBuiltin('node:sqlite') || module.paths.some(hasBinary))) return own;
  const copy = join(process.env.HOME || require('node:os').homedir(), '.forge', 'runtime');
  return isBuilt(copy) ? copy : own;
}

try {
  require(join(findRoot(), 'bin', 'forge.js'));
} catch {
  const message = `Forge's plugin is not built. Run \`npm install\` in ${dirname(__dirname)}.`;
  if (process.argv[2] === 'mcp') {
    console.error(message);
    process.exitCode = 1;
  } else if (process.argv[2] === 'recall' && process.env.FORGE_DISABLE !== '1') {
    console.log(JSON.stringify({ systemMessage: message }));
  }
}
