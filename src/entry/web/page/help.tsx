import { useRef } from 'preact/hooks';

const KEYS: [keys: string, does: string][] = [
  ['1 2 3 4 5 6', 'Go to a view'],
  ['/', 'Search the facts'],
  ['j k', 'Next or previous item'],
  ['[ ]', 'Previous or next page'],
  ['Enter Esc', 'Open or close a fact'],
  ['a e f', 'Approve, edit or forget a fact'],
  ['s d x r', 'Start, finish, drop or reopen a task'],
  ['o n b', 'Keep the older, the newer or both facts of a tension'],
  ['a', 'Acknowledge a tension'],
  ['d', 'Tick off an item of a worklist'],
  ['u', 'Undo the last change made here'],
];

export function Help() {
  const dialog = useRef<HTMLDialogElement>(null);
  return (
    <>
      <button type="button" class="help" aria-keyshortcuts="?" onClick={() => dialog.current?.showModal()}>
        Keyboard <kbd>?</kbd>
      </button>
      <dialog ref={dialog} aria-labelledby="keys">
        <div>
          <h2 id="keys">Keyboard</h2>
          <button type="button" onClick={() => dialog.current?.close()}>
            Close
          </button>
        </div>
        <dl>
          {KEYS.map(([keys, does]) => (
            <div key={does}>
              <dt>
                {keys.split(' ').map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </dt>
              <dd>{does}</dd>
            </div>
          ))}
        </dl>
      </dialog>
    </>
  );
}
