// Reads what a project's memory holds, for the ledger to compare.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import Sqlite from 'better-sqlite3';

/** Runs a command first, which stores the turns that were left waiting. */
export function readMemory(project) {
  const facts = project.facts('--all');
  const db = new Sqlite(join(project.dir, '.git', 'forge', 'forge.db'), { fileMustExist: true });
  const turns = db.prepare('SELECT key, kind, text FROM turns ORDER BY key').all();
  const integrity = db.pragma('integrity_check', { simple: true });
  db.close();
  return { facts, turns, integrity };
}

export function listWaitingTurns(project) {
  return listMemoryFiles(project).filter((file) => /\/waiting\/.*\.json$/.test(file));
}

export function findFilesHolding(project, word) {
  return listMemoryFiles(project)
    .filter((file) => readFileSync(file, 'latin1').toLowerCase().includes(word))
    .map((file) => relative(project.dir, file));
}

function listMemoryFiles({ dir, home }) {
  return [join(dir, '.git', 'forge'), join(dir, '.forge'), join(home, '.forge', 'waiting')]
    .filter(existsSync)
    .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
}
