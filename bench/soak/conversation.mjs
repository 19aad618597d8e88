// Plays the client: fires a session's hooks under faults, writes its transcript, and enters in the ledger what is owed.
import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { Session } from '../../test/support/host.mjs';
import { DAMAGES, damageJson } from './faults/bad-json.mjs';
import { runUnder } from './faults/faults.mjs';
import { startHook } from './process.mjs';

const NOT_KEPT = /read from the transcript afterwards|skipped this turn/;
const HOOKS = { prompt: ['UserPromptSubmit', 'prompt'], reply: ['Stop', 'last_assistant_message'] };

export class Conversation {
  /** Forge says only once in a session that it has nowhere to keep turns. */
  #wasToldOfNoRoom = false;

  /** With no transcript, nothing can make up for a turn that a hook loses. */
  constructor(round, project, { hasTranscript }) {
    Object.assign(this, { round, project, hasTranscript, session: new Session(project) });
  }

  async start(fault) {
    const payload = this.#buildPayload('SessionStart', { source: 'startup' });
    const damage = fault === 'bad input' && this.round.random.pick(DAMAGES);
    if (damage) this.round.countFault(fault, true);
    await this.#fire('SessionStart', this.#encode(payload, damage), fault);
  }

  /** Says the exchange's `prompt` or `reply`. */
  async say(exchange, kind, fault) {
    const { random } = this.round;
    const [turn, [event, field]] = [exchange[kind], HOOKS[kind]];
    const damage = fault === 'bad input' && random.pick(DAMAGES);
    const isRowDamaged = damage && this.hasTranscript && random.chance(0.5);
    if (damage) this.round.countFault(fault, true);
    if (kind === 'prompt') this.session.promptId = randomUUID();
    else this.#writeRow(exchange, turn, isRowDamaged && damage);

    const payload = this.#buildPayload(event, { [field]: turn.text });
    const input = this.#encode(payload, !isRowDamaged && damage);
    const sent = parseOrNothing(input);
    const { status, isKept } = await this.#fire(event, input, fault);
    // A payload that has lost the turn's words, or the name of its event, has delivered no turn.
    const isAcknowledged = status === 0 && isKept && sent[field] === turn.text && sent.hook_event_name === event;
    if (isAcknowledged) this.round.count('acknowledged turns');
    turn.isOwed ||= isAcknowledged;
    const changed = damage && !isRowDamaged ? describeDamage(damage, payload, sent) : '';
    exchange.history.push(`${kind} ${this.hasTranscript ? 'with' : 'without'} row, ${fault}${changed}: ${status}`);
    if (kind === 'prompt') this.#writeRow(exchange, turn, isRowDamaged && damage);
  }

  /** Adds exchanges by way of the transcript, at the cost of a single hook. */
  async sayAtOnce(exchanges) {
    for (const exchange of exchanges) {
      this.session.promptId = randomUUID();
      for (const turn of [exchange.prompt, exchange.reply]) this.#writeRow(exchange, turn);
    }
    await this.catchUp();
  }

  /** A hook with no fault, which reads what the others left in the transcript. */
  catchUp() {
    return this.#fire('Stop', JSON.stringify(this.#buildPayload('Stop', {})));
  }

  async #fire(event, input, fault) {
    const { round, project } = this;
    const start = () => startHook(project, event, input);
    const { status, output, isHomeFull } = await runUnder(fault, round, project, event, start);
    round.count('hooks run');
    const isFine = status === 0 || (fault === 'kill' && status === 'SIGKILL');
    round.check(isFine, `${event} ended with ${status} under ${fault}: ${output.slice(0, 200)}`);
    const isTold = NOT_KEPT.test(output);
    this.#wasToldOfNoRoom ||= isTold && isHomeFull;
    return { status, isKept: !isTold && !(isHomeFull && this.#wasToldOfNoRoom) };
  }

  #buildPayload(event, fields) {
    return JSON.parse(this.session.payload(event, fields));
  }

  #encode(object, damage) {
    return damage ? damageJson(this.round.random, object, damage) : Buffer.from(JSON.stringify(object));
  }

  /** The client goes on whatever became of a hook, so a sound row makes its turn owed too. */
  #writeRow(exchange, turn, damage) {
    if (!this.hasTranscript) return;
    const { id, promptId, lastRow, transcript } = this.session;
    const { text } = turn;
    const row = {
      uuid: randomUUID(),
      parentUuid: lastRow,
      sessionId: id,
      timestamp: new Date().toISOString(),
      ...(turn.kind === 'prompt'
        ? { type: 'user', promptId, message: { role: 'user', content: text } }
        : { type: 'assistant', message: { id: randomUUID(), role: 'assistant', content: [{ type: 'text', text }] } }),
    };
    const line = this.#encode(row, damage);
    appendFileSync(transcript, Buffer.concat([line, Buffer.from('\n')]));
    this.session.lastRow = row.uuid;
    if (damage) exchange.history.push(`${turn.kind}'s row${describeDamage(damage, row, parseOrNothing(line))}`);
    else turn.isOwed = true;
  }
}

function parseOrNothing(bytes) {
  try {
    return JSON.parse(bytes);
  } catch {
    return {};
  }
}

function describeDamage(damage, sound, damaged) {
  if (damage !== 'retyped') return ` ${damage}`;
  const field = Object.keys(sound).find((name) => JSON.stringify(sound[name]) !== JSON.stringify(damaged[name]));
  return ` with ${field} = ${JSON.stringify(damaged[field])}`;
}
