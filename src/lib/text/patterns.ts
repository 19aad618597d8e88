// V8 compiles a pattern to bytecode at its first use, and again to machine code at its second. For a large pattern the
// bytecode takes longest, up to 2 ms. V8 skips that step for a text of this length.
const LONG_TEXT = '0'.repeat(1000);

const compiled = new WeakSet<RegExp>();

/** The same pattern, compiled the quick way. For large patterns that most hooks use. */
export function precompile(pattern: RegExp): RegExp {
  if (!compiled.has(pattern)) LONG_TEXT.search(pattern);
  compiled.add(pattern);
  return pattern;
}
