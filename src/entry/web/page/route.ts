// The view, its filters and the open fact are all in the fragment, so that Back and a reload keep them.
import { useEffect, useState } from 'preact/hooks';
import { appendQuery, type Query } from './requests';

export function readRoute(): { view: string; query: Query } {
  if (/^#v\d/.test(location.hash)) return { view: 'worklists', query: { link: location.hash } };
  const [view, query] = location.hash.slice(1).split('?');
  return { view: view || 'brief', query: Object.fromEntries(new URLSearchParams(query)) };
}

export function useRoute(): ReturnType<typeof readRoute> {
  const [route, setRoute] = useState(readRoute);
  useEffect(() => {
    const follow = () => setRoute(readRoute());
    addEventListener('hashchange', follow);
    follow();
    return () => removeEventListener('hashchange', follow);
  }, []);
  return route;
}

/** The present view, with some of its query changed. */
export function buildLink(changes: Query): string {
  const { view, query } = readRoute();
  return appendQuery(`#${view}`, { ...query, ...changes });
}

/** Goes there at once, and in place of the present address. */
export function replaceRoute(link: string): void {
  history.replaceState(null, '', link);
  dispatchEvent(new HashChangeEvent('hashchange'));
}
