import type { Fact } from '../../src/facts/facts';
import { parseNotes } from '../../src/facts/notes/parse';
import { openDatabase } from '../../src/facts/open/database';
import { redactAndCut } from '../../src/facts/privacy/storable';
import { listFacts } from '../../src/facts/tables/facts';
import { respondToPrompt } from '../../src/features/capture/capture';
import { storeDelivery } from '../../src/features/capture/store-delivery';
import type { Model } from '../../src/features/model/ask';
import { BATCH_TURNS, refineBatch } from '../../src/features/model/batch';
import { listUnrefinedTurns } from '../../src/features/model/queue';
import { buildBrief, markBriefShown } from '../../src/features/recall/recall';
import { extractTypedText } from '../../src/hosts/authorship';
import { placeAt } from '../../src/workspace/locate';
import type { LabelledPrompt } from './corpus';

const PROMPTS_BETWEEN_COMPACTIONS = 40;

export interface Replay {
  /** What the last compaction restores, and the brief that opens the next session. */
  recall: string;
  start: string;
  /** Each has the index of its prompt as `source.promptId`. */
  facts: Fact[];
  /** For each prompt, whether the agent was asked for notes. */
  asked: boolean[];
}

export interface Agent {
  /** The note lines that it writes after a prompt, given the facts whose ids it has seen. */
  notesAfter?(index: number, seen: () => Fact[]): string[];
  model?: Model;
}

/** Plays one repository's prompts as one long session, through the code that the hooks run, in memory. */
export async function replay(prompts: LabelledPrompt[], { notesAfter, model }: Agent): Promise<Replay> {
  const db = openDatabase(':memory:', 0);
  const project = { ...placeAt('/my app'), db };
  const sessionId = 'replay';
  let clock = Date.now() - 10_000;
  let context = '';
  const asked: boolean[] = [];
  const delivery = (index: number) => ({
    sessionId,
    promptId: String(index),
    at: new Date(clock++).toISOString(),
    branch: null,
  });
  const compact = async () => {
    // In real use the worker has read the turns by the time of a compaction.
    const unread = model ? listUnrefinedTurns(db) : [];
    while (model && unread.length > 0) await refineBatch(db, model, unread.splice(0, BATCH_TURNS));
    const brief = buildBrief(project, 'compaction', { sessionId, asksForNotes: true });
    markBriefShown(project, sessionId, 'compaction', brief);
    return brief.text;
  };

  for (const [index, { text }] of prompts.entries()) {
    if ((index + 1) % PROMPTS_BETWEEN_COMPACTIONS === 0) context = await compact();
    const speech = { kind: 'prompt', text: redactAndCut(extractTypedText(text) ?? '') } as const;
    const added =
      respondToPrompt(project, storeDelivery(db, { ...delivery(index), speech }), false, () => '/forge').context ?? '';
    context += added;
    asked.push(added.includes('Noted ('));
    const seen = () => listFacts(db, {}).filter(({ id }) => context.includes(id));
    const notes = (asked[index] && notesAfter?.(index, seen)) || [];
    const reply = redactAndCut([...notes, prompts[index + 1]?.prev_assistant || 'Done.'].join('\n\n'));
    storeDelivery(db, { ...delivery(index), speech: { kind: 'reply', text: reply }, notes: parseNotes(reply) });
  }
  const recall = await compact();
  storeDelivery(db, { ...delivery(prompts.length), endsSession: true });
  const start = buildBrief(project, 'start', { sessionId: 'next', asksForNotes: true }).text;
  const facts = listFacts(db, {});
  db.close();
  return { recall, start, facts, asked };
}
