// Small pieces that the views share.
import type { ComponentChildren } from 'preact';
import type { Kind } from '../../../facts/facts';
import type { Page } from '../../../features/browse/shapes';
import { capitalise } from '../../../lib/text/display';
import type { Action } from '../actions';
import { formatNumber, formatTime, KIND_LABELS } from './format';
import { useAct } from './memory';
import type { Query } from './requests';
import { buildLink, readRoute } from './route';

interface Parent {
  children?: ComponentChildren;
}

export function Heading({ title, about, children }: Parent & { title: string; about: string }) {
  return (
    <header class="heading">
      <div>
        <h1>{title}</h1>
        <p>{about}</p>
      </div>
      {children}
    </header>
  );
}

export type LinkOption = [value: string | undefined, text: string, count?: number];

/** Links that each set the query's `name` to one value. No value is the default. */
export function QueryLinks(props: { label: string; name: string; options: LinkOption[]; class?: string }) {
  const { label, name, options } = props;
  const chosen = readRoute().query[name];
  return (
    <nav class={props.class ?? 'choice'} aria-label={label}>
      {options.map(([value, text, count]) => (
        <a key={text} href={buildLink({ [name]: value, offset: undefined })} aria-current={value === chosen}>
          {text} {count !== undefined && <span class="count">{formatNumber(count)}</span>}
        </a>
      ))}
    </nav>
  );
}

export function ActionButton(props: Parent & { action: Action; done: string; shortcut: string; class?: string }) {
  const act = useAct();
  const { action, done, shortcut } = props;
  // The second click of a double click would land on whatever has moved under the pointer.
  const onClick = ({ detail }: MouseEvent) => detail < 2 && act(action, done);
  return (
    <button type="button" class={props.class} aria-keyshortcuts={shortcut} title={`Key: ${shortcut}`} onClick={onClick}>
      {props.children}
    </button>
  );
}

export function FactLink({ id, children }: Parent & { id: string }) {
  return (
    <a class="fact-link" href={buildLink({ fact: id })} dir="auto">
      {children}
    </a>
  );
}

export function classIfSelected(id: string): string {
  return readRoute().query.fact === id ? 'selected' : '';
}

export function KindLabel({ kind }: { kind: Kind }) {
  return <span class={`kind ${kind}`}>{KIND_LABELS[kind][0]}</span>;
}

export function Time({ at, parts }: { at: string; parts: Parameters<typeof formatTime>[1] }) {
  return <time dateTime={at}>{formatTime(at, parts)}</time>;
}

export function Pager({ page: { offset, size, total, items } }: { page: Page<unknown> }) {
  if (total <= size) return null;
  const renderLink = (changes: Query, shortcut: string, text: string) => (
    <a class="button" href={buildLink(changes)} aria-keyshortcuts={shortcut}>
      {text}
    </a>
  );
  return (
    <nav class="pager" aria-label="Pages">
      <span>
        {formatNumber(offset + 1)}–{formatNumber(offset + items.length)} of {formatNumber(total)}
      </span>
      {offset > 0 && renderLink({ offset: String(Math.max(0, offset - size)) }, '[', 'Previous')}
      {offset + size < total && renderLink({ offset: String(offset + size) }, ']', 'Next')}
    </nav>
  );
}

/** One of Forge's own sentences, in which `backticks` mark a command. */
function TextWithCode({ text }: { text: string }) {
  return <>{text.split('`').map((part, index) => (index % 2 ? <code key={part}>{part}</code> : part))}</>;
}

export function Empty({ title, hint }: { title: string; hint: string }) {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <p>
        <TextWithCode text={hint} />
      </p>
    </div>
  );
}

export function Failure({ message }: { message: string | undefined }) {
  if (!message) return null;
  return (
    <p class="failure" role="alert">
      <TextWithCode text={/^[a-z]+ /.test(message) ? capitalise(message) : message} />
    </p>
  );
}
