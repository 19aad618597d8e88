// Keeps the reader's place in the view's list, while its items come and go.
import { buildLink, readRoute, replaceRoute } from './route';

export const ITEM = '[data-item]';

/** The item that last had the focus. It may have left the list since. */
let current: HTMLElement | undefined;
/** Where that item is, or was. */
let place = 0;

function listItems(): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>(`main ${ITEM}`)];
}

/** The open fact's item, or else the one that last had the focus. */
export function findCurrentItem(): HTMLElement | undefined {
  const open = [...document.querySelectorAll('main .selected')].flatMap((one) => one.closest<HTMLElement>(ITEM) ?? []);
  return open.find((item) => item === current) ?? open[0] ?? (current?.isConnected ? current : undefined);
}

export function forgetPlace(): void {
  current = undefined;
  place = 0;
}

/** While a fact is open, the panel follows, so that keys always act on the fact that it shows. */
export function stepThroughList(step: number): void {
  const from = findCurrentItem();
  // The next item has already moved up to the place of one that is gone.
  focusItem(from ? listItems().indexOf(from) + step : place + Math.min(step, 0));
  if (!readRoute().query.fact || !current?.isConnected) return;
  const link = current.matches('[data-fact]') ? current : current.querySelector<HTMLElement>('[data-fact]');
  replaceRoute(buildLink({ fact: link?.dataset.fact }));
}

export function focusItem(index: number): void {
  const items = listItems();
  const nearest = Math.max(0, Math.min(index, items.length - 1));
  const item = items[nearest];
  if (!item) return;
  [current, place] = [item, nearest];
  (item.matches('[tabindex], a') ? item : (item.querySelector('a') ?? item)).focus();
}

/** When the focused control is removed, such as a forgotten fact's button, focus stays at that place in the list. */
export function keepFocusInList(): void {
  let focused: Element | undefined;
  addEventListener('focusin', ({ target }) => {
    focused = target instanceof Element ? target : undefined;
    const item = focused?.closest<HTMLElement>(`main ${ITEM}`);
    if (item) [current, place] = [item, listItems().indexOf(item)];
  });
  new MutationObserver(() => {
    // A task that was started is drawn anew under another heading.
    const isSame = (item: HTMLElement) =>
      item === current || (item.matches('.row') && item.dataset.item === current?.dataset.item);
    const items = listItems();
    const index = items.findIndex(isSame);
    if (index >= 0) [current, place] = [items[index], index];
    if (focused?.isConnected !== false || document.activeElement !== document.body) return;
    const panel = document.querySelector('aside');
    if (panel) panel.focus();
    else if (current) focusItem(place);
  }).observe(document.body, { childList: true, subtree: true });
}
