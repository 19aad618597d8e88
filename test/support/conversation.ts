// Plays a conversation through the code that the hooks run, in memory: hundreds of them take a few seconds.

import { parseNotes } from '../../src/facts/notes/parse';
import { openDatabase } from '../../src/facts/open/database';
import { redactAndCut } from '../../src/facts/privacy/storable';
import { readFacts, readTensions } from '../../src/features/browse/read';
import { storeDelivery } from '../../src/features/capture/store-delivery';
import { exportLog } from '../../src/features/export/export';
import { buildBrief, markBriefShown } from '../../src/features/recall/recall';
import { takeReminders } from '../../src/features/recall/reminders/remind';
import { extractTypedText } from '../../src/hosts/authorship';
import { placeAt } from '../../src/workspace/locate';

export class Conversation {
  project = { ...placeAt('/my app'), db: openDatabase(':memory:', 0) };
  clock = Date.now() - 60_000;
  sessionId = 'session 0';
  promptId = null;
  /** What the last prompt left behind: `reminder` for the model, `toApprove` for the user. */
  last = { reminder: '', toApprove: [] };

  /** A string is typed, {agent} is a reply, "/compact" compacts and "/clear" starts a new session. */
  play(...turns) {
    for (const turn of turns) {
      if (turn === '/compact') this.brief('compaction');
      else if (turn === '/clear') this.clear();
      else if (turn.agent)
        this.deliver({ speech: { kind: 'reply', text: redactAndCut(turn.agent) }, notes: parseNotes(turn.agent) });
      else this.say(turn);
    }
    return this;
  }

  say(prompt) {
    this.promptId = `prompt ${this.clock}`;
    const recorded = this.deliver({ speech: { kind: 'prompt', text: redactAndCut(extractTypedText(prompt) ?? '') } });
    if (recorded && !recorded.extraction)
      throw new Error(`the extractor failed on ${JSON.stringify(prompt.slice(0, 200))}`);
    const reminder = recorded ? takeReminders(this.project.db, this.sessionId, recorded) : '';
    this.last = { reminder, toApprove: recorded?.toApprove ?? [] };
  }

  clear() {
    this.deliver({ endsSession: true });
    this.sessionId = `session ${this.clock}`;
    return this.brief('start');
  }

  brief(occasion) {
    this.deliver({});
    const brief = buildBrief(this.project, occasion, { sessionId: this.sessionId });
    markBriefShown(this.project, this.sessionId, occasion, brief);
    return brief.text;
  }

  deliver(fields) {
    const { sessionId, promptId } = this;
    return storeDelivery(this.project.db, {
      sessionId,
      promptId,
      at: new Date(this.clock++).toISOString(),
      branch: null,
      ...fields,
    });
  }

  facts(filter = {}) {
    return readFacts(this.project, filter);
  }

  tensions() {
    return readTensions(this.project, false);
  }

  /** What is wrong with the memory that a scenario left. See test/facts/scenarios/README.md. */
  faults({ has = [], lacks = [], count, reminds, briefLacks, unstored }) {
    const matches = (pattern, text) => new RegExp(pattern, 'iu').test(text);
    const active = this.facts();
    const found = ([kind, text]) => active.some((fact) => matches(kind, fact.kind) && matches(text, fact.text));
    return [
      ...has.filter((pair) => !found(pair)).map((pair) => `no ${pair.join(': ')}`),
      ...lacks.filter(found).map((pair) => `has ${pair.join(': ')}`),
      count !== undefined && active.length !== count && `${active.length} facts, not ${count}`,
      reminds === false && this.last.reminder && `a reminder where none is due: ${this.last.reminder}`,
      reminds && !matches(reminds, this.last.reminder) && `no reminder of ${reminds}`,
      briefLacks && matches(briefLacks, this.brief('compaction')) && `the brief says ${briefLacks}`,
      unstored && JSON.stringify([...exportLog(this.project)]).includes(unstored) && 'stored what it must not',
      active.some(({ commitment }) => ['decided', 'locked'].includes(commitment)) && 'decided without approval',
    ].filter(Boolean);
  }
}
