import { useRef } from 'preact/hooks';

const KEYS: [keys: string, does: string][] = [
  ['1 … 8', 'Go to a view'],
  ['/', 'Search the facts'],
  ['j k', 'Next or previous item'],
  ['[ ]', 'Previous or next page'],
  ['Enter Esc', 'Open or close a fact'],
  ['a e f r', 'Approve or keep, edit, forget or restore a fact'],
  ['Space J K', 'Select a fact; select downwards or upwards'],
  ['* Esc', 'Select every match, or none'],
  ['a f r m t', 'Keep, forget, restore, rescope or share the selection'],
  ['a f F', 'Keep or dismiss a refused note; dismiss a page of them'],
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
