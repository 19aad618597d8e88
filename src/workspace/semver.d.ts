declare module 'semver/functions/parse' {
  export default function parse(version: unknown): { compare(other: string): -1 | 0 | 1 } | null;
}
