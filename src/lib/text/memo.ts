const MAX_REMEMBERED = 500;

/** Caches the latest results of `compute`. Callers share them, and must not change them. */
export function memoise<Result>(
  compute: (key: string) => Result,
  maxResults = MAX_REMEMBERED,
): (key: string) => Result {
  const results = new Map<string, Result>();
  return (key) => {
    const known = results.get(key);
    if (known !== undefined) return known;
    if (results.size >= maxResults) results.clear();
    const result = compute(key);
    results.set(key, result);
    return result;
  };
}
