const MAX_REMEMBERED = 500;

/** `compute`, remembering its latest results. They are shared, so callers must not change them. */
export function memoise<Result>(compute: (key: string) => Result, most = MAX_REMEMBERED): (key: string) => Result {
  const results = new Map<string, Result>();
  return (key) => {
    const known = results.get(key);
    if (known !== undefined) return known;
    if (results.size >= most) results.clear();
    const result = compute(key);
    results.set(key, result);
    return result;
  };
}
