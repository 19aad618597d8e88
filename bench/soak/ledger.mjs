// What was said and what Forge owes, kept apart from Forge. Each exchange is known by a made-up word, its `mark`.
import { findFilesHolding, readMemory } from './memory.mjs';

export class Ledger {
  exchanges = [];

  constructor(round) {
    this.round = round;
  }

  /** A prompt, and a reply with a note on it. `history` is for the report of a failure. */
  createExchange() {
    const [mark, secret, reason] = Array.from({ length: 3 }, () => this.round.random.word());
    const note = `The ${mark} exports keep ${secret} ordering, since ${reason} reads them.`;
    const exchange = {
      mark,
      secret,
      prompt: { kind: 'prompt', text: note.replace('keep', 'should keep'), isOwed: false },
      reply: { kind: 'reply', text: `Done.\n\nNoted (rule): ${note}`, isOwed: false },
      isPurged: false,
      history: [],
    };
    this.exchanges.push(exchange);
    return exchange;
  }

  /** Call it with no fault in force. Returns the memory that it checked. */
  checkMemory(project) {
    const memory = readMemory(project);
    this.round.check(memory.integrity === 'ok', `SQLite's integrity check says: ${memory.integrity}`);
    this.round.count('integrity checks');
    for (const exchange of this.exchanges) {
      const { mark, prompt, reply, isPurged } = exchange;
      for (const { kind, isOwed } of [prompt, reply]) {
        const copies = memory.turns.filter((turn) => turn.kind === kind && turn.text.includes(mark));
        this.#checkCopies(exchange, kind, copies.length, isOwed && !isPurged);
      }
      const facts = memory.facts.filter(({ text, status }) => status === 'active' && text.includes(mark));
      const mentions = facts.reduce((sum, fact) => sum + fact.mentions, 0);
      this.#checkCopies(exchange, 'note', mentions, prompt.isOwed && reply.isOwed && !isPurged);
      if (isPurged) this.checkErased(project, exchange);
    }
    return memory;
  }

  checkErased(project, { secret, history }) {
    const files = findFilesHolding(project, secret);
    this.round.check(files.length === 0, `purged ${secret} is still in ${files.join(', ')} (${history.join('; ')})`);
  }

  #checkCopies({ mark, history }, what, copies, isOwed) {
    if (isOwed) this.round.count(`${what} checks: exactly one copy`);
    const isRight = copies === 1 || (copies === 0 && !isOwed);
    this.round.check(isRight, `the ${what} of ${mark} is kept ${copies} times (${history.join('; ')})`);
  }
}
