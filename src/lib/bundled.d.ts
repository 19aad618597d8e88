// Files that the build puts into a bundle as text.
declare module '*?raw' {
  const text: string;
  export default text;
}

/** The text on a hook's standard input, which src/entry/load passes to its bundle. Undefined if it is too large. */
declare const hookInput: string | undefined;
