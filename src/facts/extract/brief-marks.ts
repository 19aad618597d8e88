// A brief starts and ends with these, so that the extractor knows one that is pasted back.
export const BRIEF_TITLE = '# Forge memory';
export const BRIEF_FOOTER = '`forge search <words>`';
