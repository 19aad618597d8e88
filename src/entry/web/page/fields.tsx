// Labelled inputs for the editor, the filters and the scope of several facts.
import type { Query } from './requests';

const LAST_DAY = '9999-12-31';

/** The values of a form, by name, and how to change one. */
export interface Form {
  values: Query;
  set(name: string, value: string): void;
}

interface Props {
  form: Form;
  name: string;
  label: string;
}

/** `options` has the label of each value. */
export function Select({ form, name, label, options }: Props & { options: Record<string, string> }) {
  return (
    <label>
      <span>{label}</span>
      <select
        name={name}
        value={form.values[name] ?? ''}
        onChange={(event) => form.set(name, event.currentTarget.value)}
      >
        {Object.entries(options).map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

export function TextField({ form, name, label, placeholder }: Props & { placeholder: string }) {
  return (
    <label class={name}>
      <span>{label}</span>
      <input
        name={name}
        dir="auto"
        placeholder={placeholder}
        value={form.values[name] ?? ''}
        onInput={(event) => form.set(name, event.currentTarget.value)}
      />
    </label>
  );
}

/** A date that is half typed has no value, so the browser keeps what the field holds. */
export function DateField({ form, name, label }: Props) {
  return (
    <label>
      <span>{label}</span>
      <input
        type="date"
        name={name}
        max={LAST_DAY}
        defaultValue={form.values[name]}
        onInput={(event) => form.set(name, event.currentTarget.value)}
      />
    </label>
  );
}
