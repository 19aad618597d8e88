// Two sessions take turns in one project, and nine hooks in ten meet a fault. Nothing is repaired in between.
import { Conversation } from '../conversation.mjs';
import { drawFault } from '../faults/faults.mjs';
import { Ledger } from '../ledger.mjs';

export async function soakTurns(round) {
  const { random } = round;
  const project = round.createProject();
  const ledger = new Ledger(round);
  const nextFault = () => (random.chance(0.9) ? drawFault(round) : undefined);
  const all = [];
  const open = new Map();
  while (round.faultsLeft > 0) {
    const hasTranscript = random.chance(0.5);
    if (!open.has(hasTranscript) || random.chance(0.05)) {
      all.push(new Conversation(round, project, { hasTranscript }));
      open.set(hasTranscript, all.at(-1));
      await all.at(-1).start(nextFault());
    }
    const exchange = ledger.createExchange();
    for (const kind of ['prompt', 'reply']) await open.get(hasTranscript).say(exchange, kind, nextFault());
  }
  for (const conversation of all) if (conversation.hasTranscript) await conversation.catchUp();
  ledger.checkMemory(project);
}
