import type { Draft } from '../../facts/events';
import { type Fact, MAX_ENTERED_CHARACTERS } from '../../facts/facts';
import { stampChange } from '../../facts/ids';
import { makeStorable } from '../../facts/privacy/storable';
import { appendEvents } from '../../facts/tables/events';
import { factById } from '../../facts/tables/facts';
import { allTensions, type TensionInFull } from '../../facts/tables/tensions';
import { Refusal } from '../../lib/errors';
import { toOneLine } from '../../lib/text/controls';
import type { Database } from '../../store/database';
import type { Project } from '../../workspace/open';

/** What a command did. */
export interface Change {
  /** The change's key in the log, if anything was written. */
  id?: string;
  /** Each fact that it touched, as it is now. */
  facts: { event: Draft['type'] | 'unchanged'; fact: Fact }[];
  tensions: TensionInFull[];
  toApprove: Fact[];
}

/** Runs `decide` in a write transaction. It returns events to append, or the unchanged fact. */
export function commitChange(project: Project, decide: () => Draft[] | Fact): Change {
  return project.db.write(() => {
    const { change, at } = stampChange();
    const drafts = decide();
    if (!Array.isArray(drafts)) return reportUnchanged(drafts);
    appendEvents(project.db, change, at, drafts);
    return { ...summariseChange(project, drafts, []), ...(drafts.length > 0 && { id: change }) };
  });
}

/** Makes one change of several steps, each planned after the one before it has been applied. Call inside a write. */
export function commitSteps(project: Project, run: (append: (drafts: Draft[]) => void) => void): Change {
  const { change, at } = stampChange();
  const appended: Draft[] = [];
  run((drafts) => {
    appendEvents(project.db, change, at, drafts);
    appended.push(...drafts);
  });
  return { ...summariseChange(project, appended, []), ...(appended.length > 0 && { id: change }) };
}

export function reportUnchanged(fact: Fact): Change {
  return { facts: [{ event: 'unchanged', fact }], tensions: [], toApprove: [] };
}

export function summariseChange({ db }: Project, drafts: Draft[], toApprove: Fact[]): Change {
  const facts = drafts.flatMap(({ type, subject }) => {
    const fact = factById(db, subject);
    return fact ? [{ event: type, fact }] : [];
  });
  const tensions =
    facts.length < drafts.length
      ? allTensions(db).filter(({ id }) => drafts.some(({ subject }) => subject === id))
      : [];
  return { facts, tensions, toApprove };
}

export function validateFactText(db: Database, text: string): string {
  const safe = toOneLine(makeStorable(db, text));
  if (!safe) throw new Refusal('there is no text to keep', 'Give a sentence, in quotation marks.');
  if (safe.length <= MAX_ENTERED_CHARACTERS) return safe;
  throw new Refusal(
    `a fact holds at most ${MAX_ENTERED_CHARACTERS} characters, and this has ${safe.length}`,
    'Shorten it, or give it to `forge turn`.',
  );
}
