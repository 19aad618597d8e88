import { withStore } from '../../facts/open/store';
import { findPurgedSpans } from '../../facts/privacy/purge-markers';
import { listPurgeMarkers, type PurgeMarker } from '../../facts/tables/purges';
import { findPlace } from '../../workspace/locate';
import { listWaitingMessages, readRecord, writeRecord } from './records';

const LOCK_WAIT_MS = 1500;

/** Gives up each waiting message that holds words which were purged after it was sent. `texts` are by message id. */
export function withdrawPurgedMessages(id: string, texts: Map<string, string | undefined>): void {
  const waiting = listWaitingMessages(id);
  const markers = waiting.length > 0 ? readMarkers(id) : [];
  for (const { messageId, at } of waiting) {
    const later = markers.filter((marker) => marker.at >= at);
    if (findPurgedSpans(texts.get(messageId) ?? '', later).length === 0) continue;
    writeRecord(id, `message-${messageId}`, { state: 'not_sent', at, reason: 'words in it were purged' });
    texts.delete(messageId);
  }
}

function readMarkers(id: string): PurgeMarker[] {
  const root = readRecord(id, 'handoff')?.root;
  const place = root && findPlace(root);
  return place ? withStore(place, LOCK_WAIT_MS, ({ db }) => listPurgeMarkers(db)) : [];
}
