// The README and the pages under docs/, parsed as Markdown.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { marked } from 'marked';
import { CHECKOUT } from './host.mjs';

const inDocs = readdirSync(join(CHECKOUT, 'docs')).filter((name) => name.endsWith('.md'));
export const PAGES = ['README.md', ...inDocs.map((name) => `docs/${name}`)];

const readPage = (page) => readFileSync(join(CHECKOUT, page), 'utf8');

/** Marked's tokens of one type, such as `code`, `codespan`, `heading` or `link`. */
export function findTokens(page, type) {
  const found = [];
  marked.walkTokens(marked.lexer(readPage(page)), (token) => {
    if (token.type === type) found.push(token);
  });
  return found;
}

export const listCodeSpans = (page) => findTokens(page, 'codespan').map(({ text }) => text);

/** The lines of a page's shell blocks, without their comments. */
export function listShellLines(page) {
  const blocks = findTokens(page, 'code').filter(({ lang }) => lang === 'sh');
  return blocks.flatMap(({ text }) => text.split('\n')).map((line) => line.replace(/\s+# .*/, ''));
}

/** The text of the first code block that holds these words. */
export const findExample = (page, words) => findTokens(page, 'code').find(({ text }) => text.includes(words)).text;

/** The anchors that GitHub gives a page's headings. */
export function listAnchors(page) {
  const toAnchor = ({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  return findTokens(page, 'heading').map(toAnchor);
}
