import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { KINDS, type Kind, PRIORITIES, STRENGTHS } from '../../../facts/facts';
import type { ShownFact } from '../../../features/browse/shapes';
import { capitalise } from '../../../lib/text/display';
import { KIND_LABELS } from './format';
import { useAct } from './memory';

export function Editor({ fact, close }: { fact: ShownFact; close: () => void }) {
  const act = useAct();
  // As it was when editing began: a field that a session changes meanwhile is not the reader's change.
  const [original] = useState(fact);
  const [kind, setKind] = useState<string>(original.kind);
  const { path = '', branch = '' } = original.appliesTo ?? {};
  const scope = { path, branch, audience: original.personal ? 'personal' : 'team' };
  const wording = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    wording.current?.focus();
    wording.current?.setSelectionRange(original.text.length, original.text.length);
  }, [original]);

  const save = async (event: Event) => {
    event.preventDefault();
    const before: Record<string, unknown> = { priority: 'normal', due: '', ...original, ...scope };
    const changed = [...new FormData(event.target as HTMLFormElement)].filter(
      ([name, value]) =>
        value !== before[name] || (kind !== original.kind && name !== 'text' && !(name in scope) && value),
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
      <Select name="kind" options={KINDS} initial={original.kind} onChange={setKind} />
      {kind === 'constraint' && <Select name="strength" options={STRENGTHS} initial={original.strength ?? 'hard'} />}
      {kind === 'task' && <Select name="priority" options={PRIORITIES} initial={original.priority ?? 'normal'} />}
      {kind === 'task' && (
        <label>
          Due
          <input type="date" name="due" defaultValue={original.due} required={original.due !== undefined} />
        </label>
      )}
      <label>
        Folder
        <input name="path" placeholder="All folders" defaultValue={path} />
      </label>
      <label>
        Branch
        <input name="branch" placeholder="All branches" defaultValue={branch} />
      </label>
      <Select name="audience" options={['team', 'personal']} initial={scope.audience} />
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

function Select(props: { name: string; options: readonly string[]; initial: string; onChange?(value: string): void }) {
  const [value, setValue] = useState(props.initial);
  const choose = (chosen: string) => {
    setValue(chosen);
    props.onChange?.(chosen);
  };
  return (
    <label>
      {capitalise(props.name)}
      <select name={props.name} value={value} onChange={({ currentTarget }) => choose(currentTarget.value)}>
        {props.options.map((option) => (
          <option key={option} value={option}>
            {KIND_LABELS[option as Kind]?.[0] ?? capitalise(option)}
          </option>
        ))}
      </select>
    </label>
  );
}
