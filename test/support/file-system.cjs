// Preloaded into the program, to give it a file system that this machine lacks or to kill it at an exact point.
const fs = require('node:fs');

const { KILL_AT_CHANGE, OTHER_DISK, NETWORK_DRIVE } = process.env;
const { renameSync } = fs;

if (NETWORK_DRIVE) fs.statfsSync = () => ({ type: 0x6969 });
if (OTHER_DISK) {
  fs.renameSync = (from, to) => {
    if (from.includes('.git') === to.includes('.git')) return renameSync(from, to);
    throw Object.assign(new Error('cross-device link not permitted'), { code: 'EXDEV' });
  };
}
let changes = 0;
for (const name of KILL_AT_CHANGE ? ['renameSync', 'rmSync', 'rmdirSync', 'chmodSync'] : []) {
  const change = fs[name];
  fs[name] = (path, ...rest) => {
    if (path.startsWith(process.cwd()) && ++changes === Number(KILL_AT_CHANGE)) process.kill(process.pid, 'SIGKILL');
    return change(path, ...rest);
  };
}
