// A key clicks the control that names it in `aria-keyshortcuts`, so keys and the mouse run the same code.
import { findCurrentItem, ITEM, stepThroughList } from './list-focus';
import { readRoute } from './route';

const STEPS: Record<string, number> = { j: 1, k: -1, J: 1, K: -1, ArrowDown: 1, ArrowUp: -1 };
/** A control inside one of these takes its key only while that is what the reader is working on. */
const OWNER = `${ITEM}, [data-selection]`;

export function listenForKeys(): void {
  addEventListener('keydown', (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.defaultPrevented) return;
    if (!(target instanceof HTMLElement) || target.closest('dialog, form')) return;
    if (key === ' ' && target.matches('button, input, summary')) return;
    if (key === 'Enter' && target.matches(ITEM)) return target.querySelector<HTMLElement>('.fact-link')?.click();
    const step = STEPS[key];
    // Outside the list, arrows scroll as they always do.
    if (step && (key.length === 1 || target.closest(`main ${ITEM}`))) {
      event.preventDefault();
      const selects = key === 'J' || key === 'K';
      if (selects) selectCurrentItem();
      stepThroughList(step);
      if (selects) selectCurrentItem();
      return;
    }
    const control = findControl(key === ' ' ? 'Space' : key, [...listOwners(target), null]);
    if (!control) return;
    event.preventDefault();
    // A key that is held down must not forget one fact after another.
    if (!event.repeat) control.click();
  });
}

/** What a key acts on: the open fact, or else the selected facts, or else the item that has the focus. */
function listOwners(target: HTMLElement): Element[] {
  const owners = readRoute().query.fact
    ? [document.querySelector(`aside ${ITEM}`), document.querySelector('main .selected') && findCurrentItem()]
    : [document.querySelector('[data-selection]'), target.closest(ITEM)];
  return owners.flatMap((owner) => owner ?? []);
}

/** A list that is about to be replaced by another takes no keys. */
function findControl(key: string, owners: (Element | null)[]): HTMLElement | undefined {
  const named = [...document.querySelectorAll<HTMLElement>(`[aria-keyshortcuts="${CSS.escape(key)}"]`)].filter(
    (control) => !control.closest('[aria-busy="true"]'),
  );
  return owners.flatMap((owner) => named.filter((control) => control.closest(OWNER) === owner))[0];
}

function selectCurrentItem(): void {
  findCurrentItem()?.querySelector<HTMLElement>('[aria-keyshortcuts="Space"]:not(:checked)')?.click();
}
