import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { rewriteWords } from '../../facts/events';
import { readOtherStore } from '../../facts/other-store';
import type { HookPayload } from '../../hosts/payload';
import { listFileNames, readIfPresent, writeAtomically } from '../../lib/files/files';
import { redactEchoes, type SecretMark } from '../../lib/secrets/echoes';
import { asObject, asText, parseObject } from '../../lib/text/json';
import { findSecretMarks } from '../../store/secrets';
import { type Place, waitingFolders } from '../../workspace/locate';
import { databaseFile } from '../../workspace/open';

/** What one hook call has to store, already redacted. */
export interface Delivery {
  sessionId: string;
  promptId: string | null;
  at: string;
  branch: string | null;
  speech?: HookPayload['speech'];
  notes?: HookPayload['notes'];
  /** The notes will also be read from a transcript. */
  hasTranscript?: boolean;
  endsSession?: boolean;
  /** Salted hashes of the secrets that were redacted from `speech`. */
  secretMarks?: SecretMark[];
  isHeadless?: boolean;
  isManualCompaction?: boolean;
}

/** Keeps a delivery until the store can take it. False if there is nowhere to put it. */
export function queueDelivery(place: Place, delivery: Delivery): boolean {
  const name = `${delivery.at.replace(/\D/g, '')}-${process.pid}.json`;
  const content = JSON.stringify(concealWaitingEchoes(place, delivery));
  return waitingFolders(place).some((folder) => {
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      writeAtomically(join(folder, name), content, 0o600);
      return true;
    } catch {
      return false;
    }
  });
}

/** Redacts repeats of known secrets. Their hashes come from the queue, and from the store if it can still be read. */
function concealWaitingEchoes(place: Place, delivery: Delivery): Delivery {
  const queued = [delivery, ...listWaitingFiles(place).map(readDelivery)].flatMap((other) => other?.secretMarks ?? []);
  const lookUp = (buckets: string[]) => [
    ...queued,
    ...(readOtherStore(databaseFile(place), (db) => findSecretMarks(db, buckets)) ?? []),
  ];
  return rewriteWords(delivery, (text) => redactEchoes(text, lookUp));
}

/** Oldest first. */
export function listWaitingFiles(place: Place): string[] {
  return waitingFolders(place)
    .flatMap((folder) => listFileNames(folder).map((name) => ({ name, file: join(folder, name) })))
    .filter(({ name }) => name.endsWith('.json'))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map(({ file }) => file);
}

/** Undefined if another process has just stored it, or a power cut left it empty or garbled. */
export function readDelivery(file: string): Delivery | undefined {
  const delivery = parseObject(readIfPresent(file) ?? '');
  const speech = asObject(delivery?.speech);
  const isValid =
    asText(delivery?.sessionId) &&
    asText(delivery?.at) &&
    [delivery?.promptId, delivery?.branch].every((field) => field === null || typeof field === 'string') &&
    (delivery?.notes === undefined || (Array.isArray(delivery.notes) && delivery.notes.every(isValidNote))) &&
    (delivery?.secretMarks === undefined ||
      (Array.isArray(delivery.secretMarks) && delivery.secretMarks.every(isValidSecretMark))) &&
    (delivery?.speech === undefined || (asText(speech?.kind) && typeof speech?.text === 'string'));
  return isValid ? (delivery as unknown as Delivery) : undefined;
}

function isValidNote(note: unknown): boolean {
  return Boolean(asText(asObject(note)?.kind) && asText(asObject(note)?.text));
}

function isValidSecretMark(mark: unknown): boolean {
  return ['bucket', 'salt', 'hash'].every((field) => asText(asObject(mark)?.[field]));
}

export function deleteWaitingFiles(files: string[]): void {
  for (const file of files) rmSync(file, { force: true });
}
