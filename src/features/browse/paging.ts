import type { Range } from './queries';
import type { Page } from './shapes';

/** A change can empty the page that is in view, so an offset past the end gives the last page. */
export function readPage<Item>(
  total: number,
  wanted: number,
  size: number,
  read: (range: Range) => Item[],
): Page<Item> {
  const offset = wanted < total ? wanted : Math.max(0, Math.ceil(total / size) - 1) * size;
  return { items: read({ offset, limit: size }), offset, size, total };
}
