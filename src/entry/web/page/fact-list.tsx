import type { FactPage, ShownFact } from '../../../features/browse/shapes';
import { FactActions, FactLabels } from './fact';
import { classIfSelected, FactLink, KindLabel, Pager, useLeaving } from './parts';
import { type Selection, SelectionBar, useSelection } from './selection';

interface Props {
  page: FactPage;
  /** The page is for an earlier query, and is about to be replaced. */
  isStale: boolean;
  /** The heading of a fact's group. The facts come sorted by group. Without this, each fact names its kind. */
  groupOf?: (fact: ShownFact) => string;
  hasOnlyGuesses?: boolean;
}

export function FactList({ page, isStale, groupOf, hasOnlyGuesses = false }: Props) {
  const selection = useSelection(page.ids);
  const nameGroup = groupOf ?? (() => '');
  if (page.total === 0) return null;
  return (
    <div aria-busy={isStale}>
      <SelectionBar selection={selection} isPast={page.items[0]?.status !== 'active'} />
      {[...new Set(page.items.map(nameGroup))].map((group) => {
        const members = page.items.filter((fact) => nameGroup(fact) === group);
        return (
          <section key={group} class="group">
            {group && <h2 class={`kind ${members[0]?.kind}`}>{group}</h2>}
            <ul class="card">
              {members.map((fact) => (
                <Row key={fact.id} fact={fact} selection={selection} namesKind={!group} leavesIfKept={hasOnlyGuesses} />
              ))}
            </ul>
          </section>
        );
      })}
      <Pager page={page} />
    </div>
  );
}

function Row(props: { fact: ShownFact; selection: Selection; namesKind: boolean; leavesIfKept: boolean }) {
  const { fact, selection } = props;
  const { id, text, quote, origin, guess } = fact;
  const [isLeaving, leave] = useLeaving();
  if (isLeaving) return null;
  return (
    <li class={`row ${classIfSelected(id)}`} data-item={id}>
      <label class="tick">
        <input
          type="checkbox"
          checked={selection.has(id)}
          onClick={({ shiftKey }) => selection.toggle(id, shiftKey)}
          aria-label={`Select ${id}`}
          aria-keyshortcuts="Space"
        />
      </label>
      <div class="wording">
        <FactLink id={id}>{text}</FactLink>
        {(origin === 'note' || guess) && !fact.edited && !quote.includes(text) && <q dir="auto">{quote}</q>}
        <FactLabels fact={fact}>{props.namesKind && <KindLabel kind={fact.kind} />}</FactLabels>
      </div>
      <FactActions fact={fact} leave={leave} leavesIfKept={props.leavesIfKept} />
    </li>
  );
}
