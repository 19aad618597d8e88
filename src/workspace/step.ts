/** One file that set-up looks at. Every step is planned before any is carried out, so a refusal changes nothing. */
export interface Step {
  path: string;
  action: 'create' | 'update' | 'remove' | 'keep';
  note: string;
  run(): void;
}

export function keepFile(path: string, note: string): Step {
  return { path, action: 'keep', note, run: () => {} };
}
