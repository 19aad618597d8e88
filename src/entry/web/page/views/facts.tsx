import { useEffect, useRef } from 'preact/hooks';
import { KINDS } from '../../../../facts/facts';
import type { FactPage } from '../../../../features/browse/shapes';
import { FactGroups } from '../fact';
import { formatNumber, KIND_LABELS } from '../format';
import { focusItem } from '../keys';
import { useApiAnswer } from '../memory';
import { Empty, Failure, Heading, Pager, QueryLinks } from '../parts';
import type { Query } from '../requests';
import { buildLink, readRoute } from '../route';

const TYPING_PAUSE_MS = 120;
const STATUS_OPTIONS: [string | undefined, string][] = [
  [undefined, 'Active'],
  ['true', 'Past'],
];

export function FactsView({ query: { kind, q, past, offset } }: { query: Query }) {
  const { answer: page, error } = useApiAnswer<FactPage>('facts', { kind, q, past, offset });
  const all = Object.values(page?.counts ?? {}).reduce((sum, count) => sum + count, 0);
  const renderChip = (value: string | undefined, text: string, count: number) => (
    <a key={text} href={buildLink({ kind: value, offset: undefined })} aria-current={value === kind}>
      {text} <span class="count">{formatNumber(count)}</span>
    </a>
  );
  return (
    <>
      <Heading title="Facts" about={past ? 'What was replaced, settled or forgotten.' : 'Everything that Forge holds.'}>
        <QueryLinks label="Standing" name="past" options={STATUS_OPTIONS} />
      </Heading>
      <SearchBox text={q ?? ''} />
      <Failure message={error} />
      {page && (
        <>
          <nav class="chips" aria-label="Kinds">
            {renderChip(undefined, 'All', all)}
            {KINDS.filter((one) => page.counts[one] || one === kind).map((one) =>
              renderChip(one, KIND_LABELS[one][1], page.counts[one] ?? 0),
            )}
          </nav>
          <FactGroups facts={page.items} groupOf={(fact) => KIND_LABELS[fact.kind][1]} />
          {page.total === 0 &&
            (q ? (
              <Empty title="No fact matches" hint="`forge search` also looks through everything that was said." />
            ) : (
              <Empty title="No facts here" hint="They appear as you talk to Claude Code, or with `forge remember`." />
            ))}
          <Pager page={page} />
        </>
      )}
    </>
  );
}

export function goToSearch(): void {
  location.hash = readRoute().view === 'facts' ? buildLink({ fact: undefined }) : 'facts';
  // The browser fires this event later, by when the next key would have missed the box.
  dispatchEvent(new Event('hashchange'));
  queueMicrotask(() => document.querySelector<HTMLInputElement>('.search input')?.focus());
}

function SearchBox({ text }: { text: string }) {
  const box = useRef<HTMLInputElement>(null);
  const timer = useRef(0);
  useEffect(() => {
    if (box.current && box.current !== document.activeElement) box.current.value = text;
  }, [text]);
  useEffect(() => () => clearTimeout(timer.current), []);

  const onInput = () => {
    clearTimeout(timer.current);
    const search = () => location.replace(buildLink({ q: box.current?.value, offset: undefined }));
    timer.current = setTimeout(search, TYPING_PAUSE_MS);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const leaves = ['Enter', 'ArrowDown'].includes(event.key) || (event.key === 'Escape' && !box.current?.value);
    if (!leaves || event.isComposing) return;
    event.preventDefault();
    box.current?.blur();
    focusItem(0);
  };
  return (
    <form class="search" onKeyDown={onKeyDown}>
      <input ref={box} type="search" aria-label="Search" placeholder="Search" maxLength={200} onInput={onInput} />
      <kbd>/</kbd>
    </form>
  );
}
