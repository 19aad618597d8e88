// What the system knows of the terminal that the supervisor shares with its agent.
import { readFileSync, readlinkSync } from 'node:fs';
import { execaSync } from 'execa';
import { listFileNames } from '../../lib/files/files';

/** False for a program that takes each key as it comes. */
export function readsWholeLines(): boolean {
  return /\sicanon\b/.test(execaSync('stty', ['-a'], { stdin: 'inherit', reject: false }).stdout ?? '');
}

/** Whether the agent, or a child of it, is waiting for input now. Only Linux tells, so elsewhere this is false. */
export function isWaitingForInput(): boolean {
  return listDescendants(String(process.pid)).some((pid) => {
    try {
      return waitsForTerminal(pid, readlinkSync('/proc/self/fd/0'));
    } catch {
      // The process has just ended.
      return false;
    }
  });
}

function waitsForTerminal(pid: string, terminal: string): boolean {
  const isTerminal = (fd: string | number) => [terminal, '/dev/tty'].includes(readlinkSync(`/proc/${pid}/fd/${fd}`));
  return listFileNames(`/proc/${pid}/task`).some((thread) => {
    const call = readProcessFile(`${pid}/task/${thread}/wchan`);
    const argument = Number(readProcessFile(`${pid}/task/${thread}/syscall`).split(' ')[1]);
    if (/^wait_woken|tty_read/.test(call)) return isTerminal(argument);
    // Its first argument is one more than the highest descriptor that it watches.
    if (/do_select|poll_schedule_timeout/.test(call)) return argument === 1 && isTerminal(0);
    const watched = /epoll|ep_poll/.test(call) ? readProcessFile(`${pid}/fdinfo/${argument}`) : '';
    return watched.match(/(?<=^tfd: +)\d+/gm)?.some(isTerminal) ?? false;
  });
}

function listDescendants(pid: string): string[] {
  return listFileNames(`/proc/${pid}/task`)
    .flatMap((thread) => readProcessFile(`${pid}/task/${thread}/children`).match(/\d+/g) ?? [])
    .flatMap((child) => [child, ...listDescendants(child)]);
}

function readProcessFile(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}
