// Small pieces that the views share.
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Kind } from '../../../facts/facts';
import type { Page } from '../../../features/browse/shapes';
import { capitalise } from '../../../lib/text/display';
import type { Action } from '../actions';
import { formatNumber, formatTime, KIND_LABELS } from './format';
import { act, type Done } from './memory';
import type { Query } from './requests';
import { buildLink, readRoute } from './route';

// Two clicks closer together than this are one double click.
const DOUBLE_CLICK_MS = 200;

let lastClickAt = 0;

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

type KeyButtonProps = Parent & { shortcut: string; class?: string };

export function KeyButton(props: KeyButtonProps & { onPress(): void }) {
  const { shortcut } = props;
  const onClick = ({ detail, timeStamp }: MouseEvent) => {
    // The second click of a double click would land on whatever has moved under the pointer.
    const isDouble = detail === 2 && timeStamp - lastClickAt < DOUBLE_CLICK_MS;
    lastClickAt = timeStamp;
    if (!isDouble) props.onPress();
  };
  return (
    <button type="button" class={props.class} aria-keyshortcuts={shortcut} title={`Key: ${shortcut}`} onClick={onClick}>
      {props.children}
    </button>
  );
}

export type Leave = (until: Promise<unknown>) => void;

/** An item leaves its list as soon as it is acted on, so that the next key or click finds the next item. */
export function useLeaving(): [isLeaving: boolean, leave: Leave] {
  const [isLeaving, setLeaving] = useState(false);
  const leave: Leave = (until) => {
    setLeaving(true);
    until.finally(() => setLeaving(false));
  };
  return [isLeaving, leave];
}

export function ActionButton({
  action,
  done,
  leave,
  ...rest
}: KeyButtonProps & { action: Action; done: Done; leave?: Leave }) {
  const onPress = () => {
    const sent = act(action, done);
    leave?.(sent);
  };
  return <KeyButton {...rest} onPress={onPress} />;
}

export function FactLink({ id, children }: Parent & { id: string }) {
  return (
    <a class="fact-link" href={buildLink({ fact: id })} data-fact={id} dir="auto">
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
export function TextWithCode({ text }: { text: string }) {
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
