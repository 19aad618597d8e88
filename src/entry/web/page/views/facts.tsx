import { useEffect, useRef } from 'preact/hooks';
import { KINDS } from '../../../../facts/facts';
import type { FactPage } from '../../../../features/browse/shapes';
import { FactGroups } from '../fact';
import { KIND_LABELS } from '../format';
import { focusItem } from '../keys';
import { useApiAnswer } from '../memory';
import { Empty, Failure, Heading, type LinkOption, Pager, QueryLinks } from '../parts';
import type { Query } from '../requests';
import { buildLink, readRoute } from '../route';

const TYPING_PAUSE_MS = 120;
const STATUS_OPTIONS: LinkOption[] = [
  [undefined, 'Active'],
  ['true', 'Past'],
];

export function FactsView({ query: { kind, q, past, offset } }: { query: Query }) {
  const { answer: page, error } = useApiAnswer<FactPage>('facts', { kind, q, past, offset });
  const allKinds: LinkOption = [undefined, 'All', Object.values(page?.counts ?? {}).reduce((sum, n) => sum + n, 0)];
  const kinds = KINDS.filter((one) => page?.counts[one] || one === kind);
  const kindOptions = kinds.map((one): LinkOption => [one, KIND_LABELS[one][1], page?.counts[one] ?? 0]);
  return (
    <>
      <Heading title="Facts" about={past ? 'What was replaced, settled or forgotten.' : 'Everything that Forge holds.'}>
        <QueryLinks label="Standing" name="past" options={STATUS_OPTIONS} />
      </Heading>
      <SearchBox text={q ?? ''} />
      <Failure message={error} />
      {page && (
        <>
          <QueryLinks class="chips" label="Kinds" name="kind" options={[allKinds, ...kindOptions]} />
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
