// Fires hooks as Copilot and Cursor do: their own, and then those in each of Claude Code's settings files.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

function readHooks(project, name, event) {
  const path = join(project.dir, name);
  return (existsSync(path) && JSON.parse(readFileSync(path, 'utf8')).hooks[event]) || [];
}

/** Returns every JSON line that the hooks printed. Neither client heeds a matcher on SessionStart. */
export function fireAllHooks(project, { file, event, claudeEvent = event, payload, env }) {
  const claudeHooks = ['.claude/settings.json', '.claude/settings.local.json']
    .flatMap((name) => readHooks(project, name, claudeEvent))
    .flatMap(({ hooks }) => hooks);
  return [...readHooks(project, file, event), ...claudeHooks].flatMap((hook) => {
    const options = { cwd: project.dir, env: { ...project.env, ...env, ...hook.env }, encoding: 'utf8' };
    const input = JSON.stringify(payload);
    const { status, stdout } = spawnSync('sh', ['-c', hook.bash ?? hook.command], { ...options, input });
    if (status !== 0) throw new Error(`${event} hook exited ${status}`);
    return stdout
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  });
}
