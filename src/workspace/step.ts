/** What init or uninstall does to one file. All steps are planned before any runs, so a refusal changes nothing. */
export interface Step {
  path: string;
  action: 'create' | 'update' | 'remove' | 'keep';
  note: string;
  run(): void;
}

export function keepFile(path: string, note: string): Step {
  return { path, action: 'keep', note, run: () => {} };
}
