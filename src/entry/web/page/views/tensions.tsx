import { useState } from 'preact/hooks';
import type { Page, ShownTension } from '../../../../features/browse/shapes';
import { FormDialog } from '../dialog';
import { FactLabels } from '../fact';
import { send, useApiAnswer } from '../memory';
import {
  ActionButton,
  classIfSelected,
  Empty,
  FactLink,
  Failure,
  Heading,
  KeyButton,
  KindLabel,
  type Leave,
  Pager,
  useLeaving,
} from '../parts';
import type { Query } from '../requests';

export function TensionsView({ query }: { query: Query }) {
  return (
    <>
      <Heading title="Tensions" about="Facts that pull against each other. Keeping one replaces the other.">
        {query.id && (
          <a class="button" href="#tensions">
            All tensions
          </a>
        )}
      </Heading>
      <TensionList query={query} />
    </>
  );
}

export function TensionList({ query: { offset, id } }: { query: Query }) {
  const { answer: page, error } = useApiAnswer<Page<ShownTension>>('tensions', { offset, id });
  return (
    <>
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

function Tension({ tension }: { tension: ShownTension }) {
  const { id, severity, status, facts } = tension;
  const [isLeaving, leave] = useLeaving();
  if (isLeaving) return null;
  return (
    <article class="card pair tension" aria-label={`Tension ${id}`} data-item tabIndex={-1}>
      <header>
        <p class="labels">
          <span class={`tag ${severity}`}>{severity}</span>
          {status !== 'active' && <span class="tag">{status}</span>}
          <code>{id}</code>
        </p>
        <div class="actions">
          {status === 'active' && (
            <ActionButton action={{ type: 'acknowledge', id }} shortcut="a" done="Acknowledged: briefs leave it out.">
              Acknowledge
            </ActionButton>
          )}
          {status !== 'resolved' && (
            <ActionButton action={{ type: 'resolve', id }} shortcut="b" done="Kept both." leave={leave}>
              Keep both
            </ActionButton>
          )}
        </div>
      </header>
      {facts.map((fact, index) => (
        <div key={fact.id} class={`side ${classIfSelected(fact.id)}`}>
          <KindLabel kind={fact.kind} />
          <FactLink id={fact.id}>{fact.text}</FactLink>
          {!fact.edited && !fact.quote.includes(fact.text) && <blockquote dir="auto">{fact.quote}</blockquote>}
          <FactLabels fact={fact} />
          {status !== 'resolved' && <KeepButton tension={tension} index={index} leave={leave} />}
        </div>
      ))}
    </article>
  );
}

/** Asks first if the other fact is a locked decision. */
function KeepButton({ tension: { id, facts }, index, leave }: { tension: ShownTension; index: number; leave: Leave }) {
  const [isAsking, setAsking] = useState(false);
  const age = index === 0 ? 'older' : 'newer';
  const [shortcut, label, done] = [age.charAt(0), `Keep the ${age}`, `Kept the ${age}.`];
  const action = { type: 'resolve', id, keep: facts[index]?.id } as const;
  if (!facts[index]?.replacesLocked)
    return (
      <ActionButton action={action} shortcut={shortcut} done={done} leave={leave}>
        {label}
      </ActionButton>
    );
  const replace = () => send({ ...action, replacesLocked: true }, done);
  return (
    <>
      <KeyButton shortcut={shortcut} onPress={() => setAsking(true)}>
        {label}…
      </KeyButton>
      {isAsking && (
        <FormDialog
          title="Replace a locked decision?"
          verb="Replace it"
          submit={replace}
          close={() => setAsking(false)}
        >
          <blockquote dir="auto">{facts[1 - index]?.text}</blockquote>
        </FormDialog>
      )}
    </>
  );
}
