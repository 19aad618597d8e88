import { statfsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Database } from './database';

/** Linux's numbers for file systems that several machines can mount. See statfs(2). */
const SHARED_FILE_SYSTEMS = {
  nfs: 0x6969,
  smb: 0x517b,
  smb2: 0xfe534d42,
  cifs: 0xff534d42,
  afs: 0x5346414f,
  kafs: 0x6b414653,
  ceph: 0xc36400,
  lustre: 0xbd00bd0,
  gpfs: 0x47504653,
  gfs2: 0x1161970,
  ocfs2: 0x7461636f,
  // The last three also share folders with a virtual machine. FUSE includes sshfs and virtiofs.
  '9p': 0x1021997,
  vboxsf: 0x786f4256,
  fuse: 0x65735546,
};

export function isOnNetwork(file: string): boolean {
  if (file === ':memory:') return false;
  // A path that starts with two backslashes is a Windows share.
  return Object.values(SHARED_FILE_SYSTEMS).includes(statfsSync(dirname(file)).type) || file.startsWith('\\\\');
}

/** For network file systems: a write-ahead log needs shared memory, which two machines cannot have. */
export function useRollbackJournal(db: Database): void {
  // In exclusive mode SQLite can fold an existing log into the file without shared memory.
  db.exec('PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = DELETE; PRAGMA locking_mode = NORMAL');
}
