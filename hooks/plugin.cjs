// What the plugin's hooks and MCP server run. Forge knows by this file's name that it is running as the plugin.
const { existsSync, renameSync, rmSync } = require('node:fs');
const { isBuiltin } = require('node:module');
const { dirname, join } = require('node:path');

/** The plugin's own Forge, unless it cannot work and `forge init` has left a copy that can. */
function findRoot() {
  const own = dirname(__dirname);
  const isBuilt = (root) => existsSync(join(root, 'dist', 'hook.cjs'));
  if (!isBuilt(own) && existsSync(join(own, 'node_modules', 'esbuild'))) build(own);
  // An unpacked tarball has no SQLite binary, and Node 20 has no SQLite of its own.
  const hasBinary = (modules) => existsSync(join(modules, 'better-sqlite3/build/Release/better_sqlite3.node'));
  if (isBuilt(own) && (isBuiltin('node:sqlite') || module.paths.some(hasBinary))) return own;
  const copy = join(process.env.HOME || require('node:os').homedir(), '.forge', 'runtime');
  return isBuilt(copy) ? copy : own;
}

/** From a marketplace the client copies the source and installs its dependencies, but runs no script. */
function build(root) {
  // The server and a hook may both be building, and neither must load half of the other's work.
  const staging = join(root, `dist.${process.pid}.tmp`);
  try {
    const options = { stdio: 'ignore', windowsHide: true };
    require('node:child_process').execFileSync(
      process.execPath,
      [join(root, 'scripts', 'build.mjs'), staging],
      options,
    );
    renameSync(staging, join(root, 'dist'));
  } catch {
    rmSync(staging, { recursive: true, force: true }); // The other was first, or the message below says what to do.
  }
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
