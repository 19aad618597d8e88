// Files that the build puts into a bundle as text.
declare module '*?raw' {
  const text: string;
  export default text;
}
