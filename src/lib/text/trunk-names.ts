/** Work on these branches concerns every branch. */
export const TRUNK_NAMES = ['main', 'master', 'trunk', 'develop', 'dev'];

export function isTrunk(branch: string): boolean {
  return TRUNK_NAMES.includes(branch);
}
