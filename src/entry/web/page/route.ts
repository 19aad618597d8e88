// The view, its filters and the open fact are all in the fragment, so that Back and a reload keep them.
import { useEffect, useState } from 'preact/hooks';
import { type Query, withQuery } from './requests';

export function currentRoute(): { view: string; query: Query } {
  const [view, query] = location.hash.slice(1).split('?');
  return { view: view || 'brief', query: Object.fromEntries(new URLSearchParams(query)) };
}

export function useRoute(): ReturnType<typeof currentRoute> {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = () => setRoute(currentRoute());
    addEventListener('hashchange', follow);
    follow();
    return () => removeEventListener('hashchange', follow);
  }, []);
  return route;
}

/** The present view, with some of its query changed. */
export function linkTo(changes: Query): string {
  const { view, query } = currentRoute();
  return withQuery(`#${view}`, { ...query, ...changes });
}
