import type { FactPage, ShownFact } from '../../../../features/browse/shapes';
import { capitalise } from '../../../../lib/text/display';
import { FactList } from '../fact-list';
import { useApiAnswer } from '../memory';
import { Empty, Failure, Heading, type LinkOption, QueryLinks } from '../parts';
import type { Query } from '../requests';

const STATUS_OPTIONS: LinkOption[] = [
  [undefined, 'Open'],
  ['true', 'Closed'],
];

export function TasksView({ query: { past, offset } }: { query: Query }) {
  const { answer: page, error, isStale } = useApiAnswer<FactPage>('facts', { kind: 'task', past, offset });
  return (
    <>
      <Heading title="Tasks" about="Work left for later: what is due within a week, then by priority.">
        <QueryLinks label="Standing" name="past" options={STATUS_OPTIONS} />
      </Heading>
      <Failure message={error} />
      {page && <FactList key={past} page={page} isStale={isStale} groupOf={nameTaskGroup} />}
      {page?.total === 0 && (
        <Empty title="No tasks here" hint="Tell your agent to leave something for later, or run `forge task add`." />
      )}
    </>
  );
}

function nameTaskGroup({ status, state = 'pending', source }: ShownFact): string {
  if (source.speaker === 'agent') return "The agent's own lists";
  return capitalise(status === 'active' || status === 'resolved' ? state.replace('_', ' ') : status);
}
