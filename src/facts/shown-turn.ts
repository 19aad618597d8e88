import { type Speaker, speakerOf, type Turn, turnId } from '../store/turn';

/** A turn as `forge log` and `forge search` print it. */
export type ShownTurn = Omit<Turn, 'highlights' | 'key'> & { type: 'turn'; id: string; speaker: Speaker };

export function toShownTurn({ key, sessionId, promptId, kind, text, at }: Turn): ShownTurn {
  return { type: 'turn', id: turnId(key), at, sessionId, promptId, speaker: speakerOf(kind), kind, text };
}
