// The search box and the filters above the list of facts. Their values are in the address.
import { useEffect, useRef, useState } from 'preact/hooks';
import type { ScopeFilter, SourceFilter } from '../../../features/browse/shapes';
import { DateField, type Form, Select } from './fields';
import { focusItem } from './list-focus';
import type { Query } from './requests';
import { buildLink, readRoute, replaceRoute } from './route';

const TYPING_PAUSE_MS = 120;
const SOURCES: Record<SourceFilter | '', string> = {
  '': 'Any',
  outright: 'Said outright',
  noted: 'Noted',
  learned: 'Learned',
  guessed: 'Guessed',
  shared: 'Shared',
};
const SCOPES: Record<ScopeFilter | '', string> = {
  '': 'Any',
  project: 'Whole project',
  folder: 'One folder',
  branch: 'One branch',
  personal: 'Personal',
  global: 'All my projects',
};

export function pickFilters({ q, kind, source, scope, branch, from, to }: Query): Query {
  return { q, kind, source, scope, branch, from, to };
}

export function goToSearch(): void {
  if (readRoute().view !== 'facts') location.hash = 'facts';
  replaceRoute(buildLink({ fact: undefined }));
  queueMicrotask(() => document.querySelector<HTMLInputElement>('.search input')?.focus());
}

function setFilters(changes: Query): void {
  replaceRoute(buildLink({ ...changes, offset: undefined }));
}

export function Filters({ query, branches, hasSource }: { query: Query; branches: string[]; hasSource: boolean }) {
  // Clearing draws the fields anew, because a date keeps what was typed into it.
  const [clearings, setClearings] = useState(0);
  const form: Form = { values: query, set: (name, value) => setFilters({ [name]: value }) };
  const names = Object.fromEntries(branches.concat(query.branch ?? []).map((name) => [name, name]));
  const clear = () => {
    setFilters(pickFilters({}));
    setClearings(clearings + 1);
  };
  const onKeyDown = (event: KeyboardEvent) => event.key === 'Escape' && focusItem(0);
  return (
    <form key={clearings} class="filters" aria-label="Filters" onKeyDown={onKeyDown}>
      {hasSource && <Select form={form} name="source" label="Source" options={SOURCES} />}
      <Select form={form} name="scope" label="Scope" options={SCOPES} />
      <Select form={form} name="branch" label="Branch" options={{ '': 'Any', ...names }} />
      <DateField form={form} name="from" label="From" />
      <DateField form={form} name="to" label="To" />
      {Object.values(pickFilters(query)).some(Boolean) && (
        <button type="button" onClick={clear}>
          Show all
        </button>
      )}
    </form>
  );
}

export function SearchBox({ text }: { text: string }) {
  const box = useRef<HTMLInputElement>(null);
  const timer = useRef(0);
  useEffect(() => {
    if (box.current && box.current !== document.activeElement) box.current.value = text;
  }, [text]);
  useEffect(() => () => clearTimeout(timer.current), []);

  const search = () => {
    clearTimeout(timer.current);
    if (box.current?.value !== (readRoute().query.q ?? '')) setFilters({ q: box.current?.value });
  };
  const onInput = () => {
    clearTimeout(timer.current);
    timer.current = setTimeout(search, TYPING_PAUSE_MS);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const leaves = ['Enter', 'ArrowDown'].includes(event.key) || (event.key === 'Escape' && !box.current?.value);
    if (!leaves || event.isComposing) return;
    event.preventDefault();
    search();
    box.current?.blur();
    // A new search draws the list anew.
    queueMicrotask(() => focusItem(0));
  };
  return (
    <form class="search" onKeyDown={onKeyDown}>
      <input ref={box} type="search" aria-label="Search" placeholder="Search" maxLength={200} onInput={onInput} />
      <kbd>/</kbd>
    </form>
  );
}
