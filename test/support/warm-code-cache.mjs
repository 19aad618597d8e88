import { join } from 'node:path';
import { Project, Session } from './host.mjs';

/** Vitest's global set-up. The first hook in a HOME compiles the code cache, so that is done once and then copied. */
export async function setup({ provide }) {
  const project = new Project();
  await new Session(project).start();
  provide('codeCache', join(project.home, '.forge', 'cache'));
  return () => project.remove();
}
