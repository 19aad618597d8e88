import { closeSync, type Dirent, existsSync, openSync, readdirSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { readDocument } from '../../lib/files/documents';
import { findFiles, MARKDOWN_DOCUMENT_NAME, pathWithin } from '../../lib/files/files';
import { fingerprint } from '../../lib/text/hash';
import { describeReadError } from '../../lib/text/unreadable';
import type { Place } from '../../workspace/locate';
import { FACTS_FOLDER, type SharedFact } from './shared-fact';

const MAX_FILE_BYTES = 64_000;

type ParsedFile = SharedFact | { problem: string };

export function loadFactFileFormat(): typeof import('./fact-file') {
  return require('./fact-file.cjs');
}

/** Each shared file's content or problem, by its path from the checkout's root. */
export function readFactFiles({ checkout }: Place): Map<string, ParsedFile> {
  const files = findFiles(join(checkout, FACTS_FOLDER), MARKDOWN_DOCUMENT_NAME);
  return new Map(files.map((file) => [pathWithin([checkout], file) ?? file, readFactFile(file)]));
}

function readFactFile(file: string): ParsedFile {
  try {
    return loadFactFileFormat().parseFactFile(readDocument(file, MAX_FILE_BYTES));
  } catch (error) {
    return { problem: describeReadError(error) };
  }
}

/** Changes whenever the files do, and is empty if there are none. It parses nothing, since every session's start runs it. */
export function fingerprintFactFiles({ checkout }: Place): string {
  // One byte over the limit, so that the fingerprint changes when a file crosses it.
  const buffer = Buffer.allocUnsafe(MAX_FILE_BYTES + 1);
  const readFolder = (folder: string): string[] =>
    listEntries(folder).flatMap((entry) => {
      const path = `${folder}/${entry.name}`;
      if (entry.isDirectory()) return [entry.name, ...readFolder(path)];
      if (!MARKDOWN_DOCUMENT_NAME.test(entry.name)) return [];
      return `${entry.name}\n${entry.isFile() && readStart(path, buffer)}`;
    });
  const content = readFolder(join(checkout, FACTS_FOLDER)).join();
  return content && fingerprint(content);
}

function listEntries(folder: string): Dirent[] {
  try {
    return existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  } catch {
    return [];
  }
}

function readStart(path: string, buffer: Buffer): string | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, 'r');
    return buffer.toString('latin1', 0, readSync(descriptor, buffer));
  } catch {
    return undefined; // `readFactFiles` reports the cause.
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
