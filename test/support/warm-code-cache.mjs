import { join } from 'node:path';
import { Project, Session } from './host.mjs';

/** Vitest's global set-up. The first five hooks of each kind in a HOME write the code cache, so that is done once. */
export async function setup({ provide }) {
  const project = new Project();
  for (let round = 0; round < 5; round++) {
    const session = new Session(project);
    await session.start();
    await session.say(`Never edit files under area${round}/.`);
    await session.reply('Done.');
    await session.compact();
    await session.end();
  }
  provide('codeCache', join(project.home, '.forge', 'cache'));
  return () => project.remove();
}
