// The least that any hook of this kind can do: one bundled script that reads its input and inserts it into SQLite.
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { buildSync } from 'esbuild';
import { CHECKOUT } from '../../test/support/host.mjs';

const BINARY = join(CHECKOUT, 'node_modules', 'better-sqlite3', 'build', 'Release', 'better_sqlite3.node');

/** Builds that script in a folder, and returns the call that runs it through `sh`, as a client runs a hook. */
export function buildFloorCall(folder) {
  const [script, database] = ['floor.cjs', 'floor.db'].map((name) => join(folder, name));
  new Sqlite(database).exec('PRAGMA journal_mode = WAL; CREATE TABLE turns (text)').close();
  const contents = `
    const db = new (require('better-sqlite3'))(process.argv[2], { nativeBinding: process.argv[3] });
    db.prepare('INSERT INTO turns VALUES (?)').run(require('node:fs').readFileSync(0, 'utf8'));
    db.close();`;
  const stdin = { contents, resolveDir: CHECKOUT };
  buildSync({ stdin, outfile: script, bundle: true, minify: true, platform: 'node', external: ['bindings'] });
  return { command: ['/bin/sh', '-c', 'exec node "$@"', 'sh', script, database, BINARY], input: '{"prompt":"Hello"}' };
}
