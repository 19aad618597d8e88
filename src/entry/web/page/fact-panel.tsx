// The panel that shows one fact: its quote in its conversation, and its history.
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { FactDetails, ShownFact, TurnExcerpt } from '../../../features/browse/shapes';
import { capitalise } from '../../../lib/text/display';
import { FactActions, FactLabels } from './fact';
import { useApiAnswer } from './memory';
import { FactLink, Failure, KindLabel, Time } from './parts';
import { buildLink } from './route';

export function FactPanel({ id }: { id: string }) {
  const { answer: details, error } = useApiAnswer<FactDetails>('fact', { id });
  const panel = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    panel.current?.scrollTo(0, 0);
    panel.current?.focus();
  }, [id]);

  return (
    <aside ref={panel} class="fact-panel" aria-label="The chosen fact" tabIndex={-1}>
      <header>
        {details && <KindLabel kind={details.fact.kind} />}
        <a class="button" href={buildLink({ fact: undefined })} aria-keyshortcuts="Escape">
          Close
        </a>
      </header>
      <Failure message={error} />
      {details?.fact.id === id && <Details key={id} details={details} />}
    </aside>
  );
}

function Details({ details: { fact, conversation, history, replaces, replacedBy } }: { details: FactDetails }) {
  return (
    <>
      <div class="subject" data-item tabIndex={-1}>
        <h2 dir="auto">{fact.text}</h2>
        {fact.origin === 'note' && (
          <figure>
            <figcaption>The agent noted this from your words:</figcaption>
            <blockquote dir="auto">{fact.quote}</blockquote>
          </figure>
        )}
        <FactLabels fact={fact} />
        <FactActions fact={fact} />
      </div>
      {replacedBy && (
        <RelatedFacts title={fact.status === 'resolved' ? 'Settled by' : 'Replaced by'} facts={[replacedBy]} />
      )}
      <RelatedFacts title="Takes the place of" facts={replaces} />
      <h3>Where it was said</h3>
      {!conversation.some(({ quote }) => quote) && (
        <figure>
          <blockquote dir="auto">{fact.quote}</blockquote>
          <figcaption>{describeOrigin(fact)}</figcaption>
        </figure>
      )}
      <ol class="conversation">
        {conversation.map((turn) => (
          <ConversationTurn key={turn.at + turn.kind} turn={turn} />
        ))}
      </ol>
      {fact.sharedIn && (
        <>
          <h3>{fact.removed ? 'Was shared in' : 'Shared in'}</h3>
          <code>{fact.sharedIn}</code>
        </>
      )}
      <h3>History</h3>
      <ol class="history">
        {history.map(({ what, at, words }) => (
          <li key={at + what}>
            <strong>{capitalise(what)}</strong> <Time at={at} parts="both" />
            {words && <p dir="auto">“{words}”</p>}
          </li>
        ))}
      </ol>
    </>
  );
}

function describeOrigin({ source }: ShownFact): string {
  if (source.author) return `Shared by ${source.author}, whose conversation stays on their machine`;
  if (source.speaker === 'agent') return 'Noted by the agent';
  return source.sessionId ? 'Said in a session' : 'Entered in a terminal, on this page or through MCP';
}

function RelatedFacts({ title, facts }: { title: string; facts: ShownFact[] }) {
  if (facts.length === 0) return null;
  return (
    <>
      <h3>{title}</h3>
      <ul class="related">
        {facts.map(({ id, text }) => (
          <li key={id}>
            <FactLink id={id}>{text}</FactLink>
          </li>
        ))}
      </ul>
    </>
  );
}

function ConversationTurn({ turn: { speaker, kind, at, text, quote } }: { turn: TurnExcerpt }) {
  const [start, end] = quote ?? [text.length, text.length];
  return (
    <li class={`${speaker} ${quote ? 'source' : ''}`}>
      <span class="speaker">
        <strong>{speaker === 'user' ? 'You' : 'Agent'}</strong>
        {kind !== 'prompt' && kind !== 'reply' && kind} <Time at={at} parts={quote ? 'both' : 'clock'} />
      </span>
      <p dir="auto">
        {text.slice(0, start)}
        {quote && <mark>{text.slice(start, end)}</mark>}
        {text.slice(end)}
      </p>
    </li>
  );
}
