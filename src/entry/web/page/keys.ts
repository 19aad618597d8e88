// A key clicks the control that names it in `aria-keyshortcuts`, so keys and the mouse run the same code.
const ITEM = '[data-item]';
const STEPS: Record<string, number> = { j: 1, k: -1, ArrowDown: 1, ArrowUp: -1 };

export function listenForKeys(): void {
  addEventListener('keydown', (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.defaultPrevented) return;
    if (!(target instanceof HTMLElement) || target.closest('dialog, form')) return;
    const item = target.closest<HTMLElement>(ITEM);
    const step = STEPS[key];
    // Outside the list, arrows scroll as they always do.
    if (step && (key.length === 1 || item?.closest('main'))) {
      event.preventDefault();
      const from = item?.closest('main') ? item : document.querySelector<HTMLElement>(`main ${ITEM}.selected`);
      focusItem(from ? listItems().indexOf(from) + step : 0);
      return;
    }
    const control = findControlForKey(key, item ?? target.closest('aside')?.querySelector(ITEM));
    if (!control) return;
    event.preventDefault();
    // A key that is held down must not forget one fact after another.
    if (event.repeat) return;

    control.click();
  });
  keepFocusInList();
}

function findControlForKey(key: string, item: Element | null | undefined): HTMLElement | undefined {
  const named = [...document.querySelectorAll<HTMLElement>(`[aria-keyshortcuts="${CSS.escape(key)}"]`)];
  return named.find((control) => [null, item].includes(control.closest(ITEM)));
}

function listItems(): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>(`main ${ITEM}`)].filter((item) => item.checkVisibility());
}

export function focusItem(index: number): void {
  const all = listItems();
  focusOn(all[Math.max(0, Math.min(index, all.length - 1))]);
}

function focusOn(item: HTMLElement | undefined): void {
  const link = item?.matches('[tabindex]') ? item : item?.querySelector<HTMLElement>('a');
  (link ?? item)?.focus();
}

/** When the focused control is removed, such as a forgotten fact's button, focus stays at that place in the list. */
function keepFocusInList(): void {
  let last: { control: Element; item: HTMLElement; index: number } | undefined;
  addEventListener('focusin', ({ target }) => {
    const item = target instanceof Element ? target.closest<HTMLElement>(ITEM) : null;
    last = item ? { control: target as Element, item, index: listItems().indexOf(item) } : undefined;
  });
  new MutationObserver(() => {
    if (!last || last.control.isConnected || document.activeElement !== document.body) return;
    const { item, index } = last;
    // A task that was started is drawn anew under another heading.
    const same = item.isConnected ? item : listItems().find(({ dataset }) => dataset.item === item.dataset.item);
    if (same && (same === item || same.matches('.row'))) focusOn(same);
    else if (index >= 0) focusItem(index);
  }).observe(document.body, { childList: true, subtree: true });
}
