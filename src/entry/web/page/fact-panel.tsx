// The panel that shows one fact: its quote in its conversation, and its history.
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Passage, ShownFact, Story } from '../../../features/browse/shapes';
import { capitalise } from '../../../lib/text/display';
import { EditableFact } from './fact';
import { useAnswer } from './memory';
import { FactLink, Failure, KindLabel, Time } from './parts';
import { linkTo } from './route';

export function StoryPanel({ id }: { id: string }) {
  const { answer: story, error } = useAnswer<Story>('fact', { id });
  const panel = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement;
    const element = panel.current;
    element?.scrollTo(0, 0);
    element?.focus();
    return () => {
      const isUnclaimed = element?.contains(document.activeElement) || document.activeElement === document.body;
      // On a narrow screen the list is hidden until the panel has gone.
      if (isUnclaimed && opener instanceof HTMLElement)
        queueMicrotask(() => document.activeElement === document.body && opener.focus());
    };
  }, [id]);

  return (
    <aside ref={panel} class="story" aria-label="The chosen fact" tabIndex={-1}>
      <header>
        {story && <KindLabel kind={story.fact.kind} />}
        <a class="button" href={linkTo({ fact: undefined })} aria-keyshortcuts="Escape">
          Close
        </a>
      </header>
      <Failure message={error} />
      {story?.fact.id === id && <Details key={id} story={story} />}
    </aside>
  );
}

function Details({ story: { fact, conversation, history, replaces, replacedBy } }: { story: Story }) {
  return (
    <>
      <div class="subject" data-item tabIndex={-1}>
        <EditableFact fact={fact} />
      </div>
      <Related
        title={fact.status === 'resolved' ? 'Settled by' : 'Replaced by'}
        facts={replacedBy ? [replacedBy] : []}
      />
      <Related title="Takes the place of" facts={replaces} />
      <h3>Where it was said</h3>
      {!conversation.some(({ quote }) => quote) && (
        <figure>
          <blockquote dir="auto">{fact.quote}</blockquote>
          <figcaption>{originOf(fact)}</figcaption>
        </figure>
      )}
      <ol class="conversation">
        {conversation.map((passage) => (
          <Said key={passage.at + passage.kind} passage={passage} />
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

function originOf({ source }: ShownFact): string {
  if (source.author) return `Shared by ${source.author}, whose conversation stays on their machine`;
  if (source.speaker === 'agent') return 'Noted by the agent';
  return source.sessionId ? 'Said in a session' : 'Entered in a terminal or through MCP';
}

function Related({ title, facts }: { title: string; facts: ShownFact[] }) {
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

function Said({ passage: { speaker, kind, at, text, quote } }: { passage: Passage }) {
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
