// Seeded random things that a user does to a `Conversation`, for tests in which several stores must agree.

import { answerTension } from '../../src/features/edit/answer-tension';
import { addUserTurn, approveFact, editFact, lockDecision, rememberFact } from '../../src/features/edit/by-user';
import { forgetFacts } from '../../src/features/edit/forget';
import { restoreFact } from '../../src/features/edit/restore';
import { updateTask } from '../../src/features/edit/task';
import { undoLatestChange } from '../../src/features/edit/undo-latest';
import { Refusal } from '../../src/lib/errors';

export const MYSQL = "We'll use MySQL for the database.";
export const SWITCH = 'Switch from MySQL to Postgres for the database.';
const SAYINGS = [
  MYSQL,
  SWITCH,
  "Let's go with MySQL.",
  "We'll use Postgres for the database.",
  'Never use Redis.',
  "We'll use Redis for caching.",
  'Never touch the schema.',
  'Forget the rule about never touching the schema.',
  'Remind me to renew the domain.',
  'Scratch that.',
];

export function randomFrom(seed) {
  let state = seed * 7919;
  const below = (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  return { below, pick: (items) => items[below(items.length)] };
}

export function actOn(machine, { below, pick }) {
  const { project } = machine;
  // Ids differ from run to run, so the choice goes by the order in which this store met its facts.
  const id = pick(machine.facts())?.id ?? 'none';
  const years = `Invoices are kept for ${below(3) + 5} years.`;
  const tension = pick(machine.tensions());
  const actions = [
    () => machine.play(pick(SAYINGS)),
    () => machine.play(pick(SAYINGS)),
    () => machine.play(years.toLowerCase(), { agent: `Noted (rule): ${years}` }),
    () => addUserTurn(project, pick(SAYINGS)),
    () => rememberFact(project, pick(SAYINGS), {}),
    () => rememberFact(project, 'Write the billing export', { kind: 'task', priority: pick(['low', 'high']) }),
    () => editFact(project, id, pick([{ text: `Use ${below(9)} spaces` }, { reason: `reason ${below(9)}` }])),
    () => approveFact(project, id),
    () => forgetFacts(project, [id]),
    () => lockDecision(project, id),
    () =>
      updateTask(project, pick(machine.facts({ kind: 'task' }))?.id ?? id, { state: pick(['done', 'in_progress']) }),
    () => answerTension(project, tension?.id ?? id, 'resolved', pick([...(tension?.facts ?? []), undefined])?.id),
    () => undoLatestChange(project),
  ];
  tryAction(pick(actions));
}

export function restoreAny(machine, { pick }) {
  const past = machine.facts({ all: true }).filter(({ status }) => status !== 'active');
  tryAction(() => restoreFact(machine.project, pick(past)?.id ?? 'none'));
}

function tryAction(action) {
  try {
    action();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}
