import { useLayoutEffect, useRef } from 'preact/hooks';
import { KINDS } from '../../../facts/facts';
import type { FactDetails, ShownFact } from '../../../features/browse/shapes';
import { FormDialog } from './dialog';
import { type Draft, setDraft, useDraft } from './draft';
import { FactLabels } from './fact';
import { DateField, type Form, Select, TextField } from './fields';
import { AUDIENCE_LABELS, KIND_LABELS } from './format';
import { send, useApiAnswer } from './memory';
import type { Query } from './requests';

const KIND_OPTIONS = Object.fromEntries(KINDS.map((kind) => [kind, KIND_LABELS[kind][0]]));
const KIND_OF_FIELD: Query = { strength: 'constraint', priority: 'task', due: 'task' };

export function Editor() {
  const draft = useDraft();
  return draft ? <EditorDialog key={draft.original.id} draft={draft} /> : null;
}

function EditorDialog({ draft: { original, changes } }: { draft: Draft }) {
  const { answer } = useApiAnswer<FactDetails>('fact', { id: original.id });
  const latest = answer?.fact ?? original;
  const hasConflict =
    latest.status !== original.status || JSON.stringify(toValues(latest)) !== JSON.stringify(toValues(original));
  const values = { ...toValues(latest), ...changes };
  const form: Form = { values, set: (name, value) => setDraft({ original, changes: { ...changes, [name]: value } }) };

  const save = async () => {
    const fields = pickChanged(latest, changes, values);
    if (Object.keys(fields).length > 0)
      await send({ type: 'edit', id: original.id, fields, seenAt: latest.updatedAt }, 'Saved.');
  };
  return (
    <FormDialog
      title={`Edit ${original.id}`}
      verb={hasConflict ? 'Save mine' : 'Save'}
      submit={save}
      close={() => setDraft(undefined)}
    >
      <Wording form={form} submitsOnEnter={!hasConflict} />
      {hasConflict && (
        <div class="conflict" role="alert">
          <strong>This fact was changed elsewhere while you edited it. It now reads:</strong>
          <blockquote dir="auto">{latest.text}</blockquote>
          <FactLabels fact={latest} />
        </div>
      )}
      <TextField form={form} name="reason" label="Reason" placeholder="None" />
      <Select form={form} name="kind" label="Kind" options={KIND_OPTIONS} />
      {values.kind === 'constraint' && (
        <Select form={form} name="strength" label="Strength" options={{ hard: 'Hard', soft: 'Soft' }} />
      )}
      {values.kind === 'task' && (
        <>
          <Select
            form={form}
            name="priority"
            label="Priority"
            options={{ low: 'Low', normal: 'Normal', high: 'High' }}
          />
          <DateField form={form} name="due" label="Due" />
        </>
      )}
      <Select form={form} name="audience" label="Audience" options={AUDIENCE_LABELS} />
      {values.audience !== 'global' && (
        <>
          <TextField form={form} name="path" label="Folder" placeholder="All folders" />
          <TextField form={form} name="branch" label="Branch" placeholder="All branches" />
        </>
      )}
      {latest.commitment === 'locked' && values.kind !== 'decision' && (
        <p class="conflict">Only a decision is locked. The lock comes back if you make this a decision again.</p>
      )}
    </FormDialog>
  );
}

function Wording({ form, submitsOnEnter }: { form: Form; submitsOnEnter: boolean }) {
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => box.current?.setSelectionRange(box.current.value.length, box.current.value.length), []);
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== 'Enter' || event.isComposing) return;
    event.preventDefault();
    if (submitsOnEnter) box.current?.form?.requestSubmit();
  };
  return (
    <textarea
      ref={box}
      aria-label="Wording"
      dir="auto"
      required
      value={form.values.text}
      onInput={(event) => form.set('text', event.currentTarget.value)}
      onKeyDown={onKeyDown}
    />
  );
}

function toValues(fact: ShownFact): Query {
  const { text, kind, strength = 'hard', priority = 'normal', due = '', appliesTo = {} } = fact;
  const { path = '', branch = '', everywhere } = appliesTo;
  // A reason that is part of the wording is edited there.
  const reason = fact.reason && !text.includes(fact.reason) ? fact.reason : '';
  const audience = everywhere ? 'global' : fact.personal ? 'personal' : 'team';
  return { text, kind, reason, strength, priority, due, path, branch, audience };
}

/** The touched fields that differ from the fact's and that the form still shows. Forge works out the others. */
function pickChanged(fact: ShownFact, changes: Query, { kind, audience }: Query): Query {
  const stored = toValues(fact);
  const isShown = (name: string) =>
    (KIND_OF_FIELD[name] ?? kind) === kind && !(audience === 'global' && (name === 'path' || name === 'branch'));
  const isNew = (name: string) => changes[name] !== stored[name] || (name in KIND_OF_FIELD && kind !== fact.kind);
  return Object.fromEntries(Object.entries(changes).filter(([name]) => isShown(name) && isNew(name)));
}
