// Selecting facts in a list, and acting on them as one change.
import { useState } from 'preact/hooks';
import type { ScopeFields } from '../actions';
import { FormDialog } from './dialog';
import { type Form, Select, TextField } from './fields';
import { AUDIENCE_LABELS, formatAmount, formatNumber } from './format';
import { act, type Done, send } from './memory';
import { KeyButton } from './parts';
import type { Query } from './requests';

export type Selection = ReturnType<typeof useSelection>;

/** `listed` are the list's ids on all its pages. A fact that leaves the list is no longer selected. */
export function useSelection(listed: string[]) {
  const [chosen, setChosen] = useState(new Set<string>());
  const [lastToggled, setLastToggled] = useState('');
  const ids = listed.filter((id) => chosen.has(id));
  return {
    ids,
    total: listed.length,
    has: (id: string) => chosen.has(id),
    clear: () => setChosen(new Set()),
    toggleAll: () => setChosen(new Set(ids.length < listed.length ? listed : [])),
    /** With `isRange`, so are all the facts between this one and the one that was toggled before. */
    toggle(id: string, isRange: boolean) {
      const ends = [id, isRange && listed.includes(lastToggled) ? lastToggled : id].map((end) => listed.indexOf(end));
      const range = listed.slice(Math.min(...ends), Math.max(...ends) + 1);
      setChosen((old) => new Set(old.has(id) ? [...old].filter((one) => !range.includes(one)) : [...old, ...range]));
      setLastToggled(id);
    },
  };
}

export function SelectionBar({ selection, isPast }: { selection: Selection; isPast: boolean }) {
  const { ids, total } = selection;
  const [isRescoping, setRescoping] = useState(false);
  const report =
    (verb: string, rest: string, more = '') =>
    (count: number) =>
      `${verb} ${formatAmount(count, 'fact')}.${count < ids.length ? ` Left out: ${formatNumber(ids.length - count)} ${rest}.` : ''}${more}`;
  const renderButton = (type: 'keep' | 'forget' | 'restore' | 'share', shortcut: string, text: string, done: Done) => (
    <KeyButton shortcut={shortcut} onPress={async () => (await act({ type, ids }, done)) && selection.clear()}>
      {text}
    </KeyButton>
  );
  const rescope = (fields: ScopeFields) =>
    send({ type: 'rescope', ids, fields }, report('Rescoped', 'for all projects')).then(selection.clear);
  return (
    <div class="selection">
      <label>
        <input
          type="checkbox"
          checked={ids.length === total}
          indeterminate={ids.length > 0 && ids.length < total}
          onChange={selection.toggleAll}
          aria-keyshortcuts="*"
          title="Key: *"
        />
        {ids.length > 0
          ? `${formatNumber(ids.length)} of ${formatNumber(total)} selected`
          : `Select all ${formatNumber(total)}`}
      </label>
      {ids.length > 0 && (
        <div class="actions" data-selection>
          {isPast && renderButton('restore', 'r', 'Restore', report('Restored', 'that held already'))}
          {!isPast && renderButton('keep', 'a', 'Keep', report('Kept', 'that needed no confirming'))}
          {renderButton('forget', 'f', 'Forget', report('Forgot', 'forgotten already'))}
          {!isPast && (
            <>
              <KeyButton shortcut="m" onPress={() => setRescoping(true)}>
                Scope…
              </KeyButton>
              {renderButton(
                'share',
                't',
                'Share',
                report(
                  'Shared',
                  "shared already, personal or the agent's",
                  ' Commit `project-memory/` to pass them on.',
                ),
              )}
            </>
          )}
          <KeyButton shortcut="Escape" onPress={selection.clear}>
            Clear
          </KeyButton>
        </div>
      )}
      {isRescoping && <ScopeDialog count={ids.length} submit={rescope} close={() => setRescoping(false)} />}
    </div>
  );
}

function ScopeDialog(props: { count: number; submit(fields: ScopeFields): Promise<void>; close(): void }) {
  const [values, setValues] = useState<Query>({});
  const form: Form = { values, set: (name, value) => setValues({ ...values, [name]: value }) };
  const pickLimit = (choice: string | undefined, name = '') => (choice === 'one' ? name : choice ? '' : undefined);
  const submit = async () => {
    const audience = (['team', 'personal'] as const).find((one) => one === values.audience);
    const fields = {
      path: pickLimit(values.folders, values.path),
      branch: pickLimit(values.branches, values.branch),
      audience,
    };
    if (Object.values(fields).some((value) => value !== undefined)) await props.submit(fields);
  };
  const { team, personal } = AUDIENCE_LABELS;
  const same = { '': 'As they are' };
  return (
    <FormDialog
      title={`Scope of ${formatAmount(props.count, 'fact')}`}
      verb="Apply"
      submit={submit}
      close={props.close}
    >
      <Select form={form} name="folders" label="Folders" options={{ ...same, all: 'All folders', one: 'One folder' }} />
      {values.folders === 'one' && <TextField form={form} name="path" label="Path" placeholder="packages/api" />}
      <Select
        form={form}
        name="branches"
        label="Branches"
        options={{ ...same, all: 'All branches', one: 'One branch' }}
      />
      {values.branches === 'one' && <TextField form={form} name="branch" label="Name" placeholder="hotfix/login" />}
      <Select form={form} name="audience" label="Audience" options={{ ...same, team, personal }} />
    </FormDialog>
  );
}
