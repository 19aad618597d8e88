/** Where `forge ui` listens, unless that port is busy. */
export const DEFAULT_PAGE_PORT = 7424;
