import type { Page, ShownTension } from '../../../../features/browse/shapes';
import { FactLabels } from '../fact';
import { useApiAnswer } from '../memory';
import { ActionButton, classIfSelected, Empty, FactLink, Failure, Heading, KindLabel, Pager } from '../parts';
import type { Query } from '../requests';

export function TensionsView({ query: { offset } }: { query: Query }) {
  const { answer: page, error } = useApiAnswer<Page<ShownTension>>('tensions', { offset });
  return (
    <>
      <Heading title="Tensions" about="Facts that pull against each other. Keeping one replaces the other." />
      <Failure message={error} />
      {page?.items.map((tension) => (
        <Tension key={tension.id} tension={tension} />
      ))}
      {page?.total === 0 && (
        <Empty title="No tensions" hint="When two facts conflict, they appear here side by side." />
      )}
      {page && <Pager page={page} />}
    </>
  );
}

function Tension({ tension: { id, severity, status, facts } }: { tension: ShownTension }) {
  return (
    <article class="card tension" aria-label={`Tension ${id}`} data-item tabIndex={-1}>
      <header>
        <p class="labels">
          <span class={`tag ${severity}`}>{severity}</span>
          {status === 'acknowledged' && <span class="tag">acknowledged</span>}
          <code>{id}</code>
        </p>
        <div class="actions">
          {status === 'active' && (
            <ActionButton action={{ type: 'acknowledge', id }} shortcut="a" done="Acknowledged: briefs leave it out.">
              Acknowledge
            </ActionButton>
          )}
          <ActionButton action={{ type: 'resolve', id }} shortcut="b" done="Kept both.">
            Keep both
          </ActionButton>
        </div>
      </header>
      {facts.map((fact, index) => {
        const age = index === 0 ? 'older' : 'newer';
        return (
          <div key={fact.id} class={`side ${classIfSelected(fact.id)}`}>
            <KindLabel kind={fact.kind} />
            <FactLink id={fact.id}>{fact.text}</FactLink>
            {!fact.quote.includes(fact.text) && <blockquote dir="auto">{fact.quote}</blockquote>}
            <FactLabels fact={fact} />
            <ActionButton
              action={{ type: 'resolve', id, keep: fact.id }}
              shortcut={age.charAt(0)}
              done={`Kept the ${age}.`}
            >
              Keep the {age}
            </ActionButton>
          </div>
        );
      })}
    </article>
  );
}
