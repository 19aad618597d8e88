import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { KINDS, PRIORITIES, STRENGTHS } from '../../../facts/facts';
import type { ShownFact } from '../../../features/browse/shapes';
import { capitalise } from '../../../lib/text/display';
import { KIND_LABELS } from './format';
import { useAct } from './memory';

export function Editor({ fact, close }: { fact: ShownFact; close: () => void }) {
  const act = useAct();
  // As it was when editing began: a field that a session changes meanwhile is not the reader's change.
  const [original] = useState(fact);
  const [kind, setKind] = useState<string>(original.kind);
  const wording = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    wording.current?.focus();
    wording.current?.setSelectionRange(original.text.length, original.text.length);
  }, [original]);

  const save = async (event: Event) => {
    event.preventDefault();
    const before: Record<string, unknown> = { priority: 'normal', due: '', ...original };
    const changed = [...new FormData(event.target as HTMLFormElement)].filter(
      ([name, value]) => value !== before[name] || (kind !== original.kind && name !== 'text' && value),
    );
    const fields = Object.fromEntries(changed);
    if (changed.length === 0 || (await act({ type: 'edit', id: fact.id, fields }, 'Saved.'))) close();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.isComposing) return;
    if (event.key === 'Escape') close();
    if (event.key !== 'Enter' || event.target !== wording.current) return;
    event.preventDefault();
    wording.current?.form?.requestSubmit();
  };

  return (
    <form class="editor" onSubmit={save} onKeyDown={onKeyDown}>
      <textarea ref={wording} name="text" aria-label="Wording" dir="auto" required defaultValue={original.text} />
      <label>
        Kind
        <select name="kind" value={kind} onChange={({ currentTarget }) => setKind(currentTarget.value)}>
          {KINDS.map((option) => (
            <option key={option} value={option}>
              {KIND_LABELS[option][0]}
            </option>
          ))}
        </select>
      </label>
      {kind === 'constraint' && <Select name="strength" options={STRENGTHS} initial={original.strength ?? 'hard'} />}
      {kind === 'task' && <Select name="priority" options={PRIORITIES} initial={original.priority ?? 'normal'} />}
      {kind === 'task' && (
        <label>
          Due
          <input type="date" name="due" defaultValue={original.due} required={original.due !== undefined} />
        </label>
      )}
      <div class="actions">
        <button type="button" onClick={close}>
          Cancel
        </button>
        <button type="submit" class="primary">
          Save
        </button>
      </div>
    </form>
  );
}

function Select({ name, options, initial }: { name: string; options: readonly string[]; initial: string }) {
  const [value, setValue] = useState(initial);
  return (
    <label>
      {capitalise(name)}
      <select name={name} value={value} onChange={({ currentTarget }) => setValue(currentTarget.value)}>
        {options.map((option) => (
          <option key={option} value={option}>
            {capitalise(option)}
          </option>
        ))}
      </select>
    </label>
  );
}
