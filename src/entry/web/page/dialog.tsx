import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Failure } from './parts';

interface Props {
  title: string;
  /** The label of the button that submits the form. */
  verb: string;
  /** The dialog closes when this resolves. If it rejects, the dialog stays and gives the reason. */
  submit(): Promise<void>;
  close(): void;
  children: ComponentChildren;
}

/** A form in front of the page. It is open for as long as it is rendered. */
export function FormDialog({ title, verb, submit, close, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const isSending = useRef(false);
  const [failure, setFailure] = useState<string>();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);

  const onSubmit = async (event: Event) => {
    event.preventDefault();
    if (isSending.current) return;
    isSending.current = true;
    await submit().then(close, ({ message }: Error) => setFailure(message));
    isSending.current = false;
  };
  return (
    <dialog ref={dialog} aria-label={title} onCancel={close}>
      <form class="fields" onSubmit={onSubmit}>
        <h2>{title}</h2>
        {children}
        <Failure message={failure} />
        <div class="actions">
          <button type="button" onClick={close}>
            Cancel
          </button>
          <button type="submit" class="primary">
            {verb}
          </button>
        </div>
      </form>
    </dialog>
  );
}
