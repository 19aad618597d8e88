import { KINDS } from '../../../../facts/facts';
import type { FactPage, ShownFact } from '../../../../features/browse/shapes';
import { FactList } from '../fact-list';
import { Filters, pickFilters, SearchBox } from '../filters';
import { KIND_LABELS } from '../format';
import { useApiAnswer } from '../memory';
import { Empty, Failure, Heading, type LinkOption, QueryLinks } from '../parts';
import { appendQuery, type Query } from '../requests';

const STATUS_OPTIONS: LinkOption[] = [
  [undefined, 'Active'],
  ['true', 'Past'],
];

export function FactsView({ query }: { query: Query }) {
  const about = query.past ? 'What was replaced, settled or forgotten.' : 'Everything that Forge holds.';
  return (
    <>
      <Heading title="Facts" about={about}>
        <QueryLinks label="Standing" name="past" options={STATUS_OPTIONS} />
      </Heading>
      <FilteredFacts query={query} />
    </>
  );
}

export function FilteredFacts({ query, isForGuesses = false }: { query: Query; isForGuesses?: boolean }) {
  const filters: Query = { ...pickFilters(query), past: query.past, ...(isForGuesses && { source: 'guessed' }) };
  const { answer: page, error, isStale } = useApiAnswer<FactPage>('facts', { ...filters, offset: query.offset });
  const allKinds: LinkOption = [undefined, 'All', Object.values(page?.counts ?? {}).reduce((sum, n) => sum + n, 0)];
  const kinds = KINDS.filter((one) => page?.counts[one] || one === query.kind);
  const kindOptions = kinds.map((one): LinkOption => [one, KIND_LABELS[one][1], page?.counts[one] ?? 0]);
  return (
    <>
      <SearchBox text={query.q ?? ''} />
      <Filters query={query} branches={page?.branches ?? []} hasSource={!isForGuesses} />
      <Failure message={error} />
      {page && (
        <>
          <QueryLinks class="chips" label="Kinds" name="kind" options={[allKinds, ...kindOptions]} />
          <FactList
            key={appendQuery('', filters)}
            page={page}
            isStale={isStale}
            groupOf={query.q ? undefined : ({ kind }: ShownFact) => KIND_LABELS[kind][1]}
            hasOnlyGuesses={filters.source === 'guessed'}
          />
        </>
      )}
      {page?.total === 0 && <NoFacts query={query} isForGuesses={isForGuesses} />}
    </>
  );
}

function NoFacts({ query, isForGuesses }: { query: Query; isForGuesses: boolean }) {
  if (Object.values(pickFilters(query)).some(Boolean))
    return <Empty title="No fact matches" hint="`forge search` also looks through everything that was said." />;
  if (isForGuesses)
    return <Empty title="No guesses" hint="Nothing that an earlier Forge inferred is left to confirm." />;
  return <Empty title="No facts here" hint="They appear as you talk to your agent, or with `forge remember`." />;
}
