export function isProcessRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0); // Signal 0 only tests that the process exists.
  } catch {
    return false;
  }
}
