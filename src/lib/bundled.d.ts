// Files that the build puts into a bundle as text.
declare module '*?raw' {
  const text: string;
  export default text;
}

/** src/entry/load passes this to the bundles that it runs. Each kind of run adds its own functions to the code cache. */
declare function setKindOfRun(kind: string): void;
