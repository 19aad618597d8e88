// Words are purged under faults, one by one, beside other exchanges that must stay.
import { Conversation } from '../conversation.mjs';
import { drawFault, runUnder } from '../faults/faults.mjs';
import { Ledger } from '../ledger.mjs';
import { findFilesHolding } from '../memory.mjs';
import { startCommand } from '../process.mjs';

const NO_MATCH = 'no fact or turn has that id or holds that string';

export async function soakPurge(round) {
  const project = round.createProject();
  const ledger = new Ledger(round);
  const conversation = new Conversation(round, project, { hasTranscript: true });
  while (round.faultsLeft > 0) {
    // New writes leave copies of the words in the file's free space, which only the end of a purge clears.
    const exchanges = Array.from({ length: 2 + round.random.below(10) }, () => ledger.createExchange());
    await conversation.sayAtOnce(exchanges);
    const exchange = round.random.pick(exchanges);
    const fault = drawFault(round);
    if (fault === 'bad input') await purgeBadString(round, project, exchange);
    else await purge(round, ledger, project, exchange, fault);
  }
  await conversation.catchUp();
  ledger.checkMemory(project);
}

/** A purge that does not report success is run again with no fault. It may then find that nothing is left to erase. */
export async function purge(round, ledger, project, exchange, fault) {
  const start = () => startCommand(project, 'forget', exchange.secret, '--purge', '--yes');
  round.check(findFilesHolding(project, exchange.secret).length > 0, `${exchange.secret} was never stored`);
  const first = await runUnder(fault, round, project, 'forget', start);
  exchange.history.push(`purge, ${fault}: ${first.status}`);
  if (first.status !== 0) {
    const { status, output } = await start().ended;
    exchange.history.push(`purge again: ${status}`);
    round.count('purges run again');
    round.check(status === 0 || output.includes(NO_MATCH), `a second purge after ${fault} failed: ${output}`);
  }
  exchange.isPurged = true;
  round.count('purges');
  ledger.checkErased(project, exchange);
}

/** None of these names a whole word of the memory, so the ledger goes on expecting all of it. */
async function purgeBadString(round, project, { secret }) {
  const strings = [
    '',
    ' \n',
    secret.slice(0, 6),
    `\u001b[2J${secret}x\ufffd`,
    secret.repeat(10_000),
    '%',
    '.*',
    '"\')--',
  ];
  const { status, output } = await startCommand(project, 'forget', round.random.pick(strings), '--purge', '--yes')
    .ended;
  round.countFault('bad input', true);
  const isRefused = [1, 2].includes(status) && !/unexpected error|\n\s+at /.test(output);
  round.check(isRefused, `a purge of a bad string ended with ${status}: ${output.slice(0, 200)}`);
}
