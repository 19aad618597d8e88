import { findNodeAtLocation, getNodeValue, type Node, parseTree } from 'jsonc-parser';

export type JsonPath = (string | number)[];

/**
 * Edits valid JSON so that every byte outside the edit stays, and a removal undoes an addition exactly.
 * jsonc-parser's own `modify` reformats the lines around an edit, so only its tree is used.
 */
export class JsonDocument {
  private readonly lineEnd: string;
  private readonly indent: string;
  private readonly isOneLine: boolean;

  constructor(public text: string) {
    this.lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
    this.indent = /^([ \t]+)"/m.exec(text)?.[1] ?? '  ';
    this.isOneLine = text.includes('"') && !text.trim().includes('\n');
  }

  valueAt(path: JsonPath): unknown {
    const node = this.nodeAt(path);
    return node && getNodeValue(node);
  }

  /** The text of the container at `path`, if it is there and empty. */
  emptyAt(path: JsonPath): string | undefined {
    const node = this.nodeAt(path);
    return node?.children?.length === 0 ? this.text.slice(node.offset, endOf(node)) : undefined;
  }

  /** Adds a last element to the array at `path`, or with `key` a last property to the object there. */
  append(path: JsonPath, value: unknown, key?: string): void {
    const container = this.requireNode(path);
    const newLine = (depth: number) => (this.isOneLine ? '' : this.lineEnd + this.indent.repeat(depth));
    const json = JSON.stringify(value, null, this.isOneLine ? undefined : '\t').replace(/\n\t*/g, (start) =>
      newLine(path.length + start.length),
    );
    const name = key === undefined ? '' : `${JSON.stringify(key)}:${this.isOneLine ? '' : ' '}`;
    const item = newLine(path.length + 1) + name + json;
    const last = container.children?.at(-1);
    const holdsComment = /\S/.test(this.text.slice(container.offset + 1, endOf(container) - 1));
    if (last) this.splice(endOf(last), endOf(last), `,${item}`);
    else if (holdsComment) this.splice(container.offset + 1, container.offset + 1, item);
    else this.splice(container.offset + 1, endOf(container) - 1, item + newLine(path.length));
  }

  remove(path: JsonPath): void {
    const value = this.requireNode(path);
    const item = value.parent?.type === 'property' ? value.parent : value;
    const container = this.requireNode(path.slice(0, -1));
    const siblings = container.children ?? [];
    const index = siblings.findIndex((sibling) => sibling.offset === item.offset);
    const [previous, next] = [siblings[index - 1], siblings[index + 1]];
    if (previous) this.splice(endOf(previous), endOf(item), '');
    else if (next) this.splice(item.offset, next.offset, '');
    else this.splice(container.offset + 1, endOf(container) - 1, '');
  }

  replace(path: JsonPath, json: string): void {
    const node = this.requireNode(path);
    this.splice(node.offset, endOf(node), json);
  }

  private nodeAt(path: JsonPath): Node | undefined {
    return path.reduce<Node | undefined>((node, step) => {
      if (typeof step === 'number') return node && findNodeAtLocation(node, [step]);
      // Of two equal keys the client reads the last, as JSON.parse does.
      const properties = node?.type === 'object' ? node.children : undefined;
      return properties?.findLast((property) => property.children?.[0]?.value === step)?.children?.[1];
    }, parseTree(this.text));
  }

  private requireNode(path: JsonPath): Node {
    const node = this.nodeAt(path);
    if (!node) throw new Error(`no JSON value at ${path.join('.')}`);
    return node;
  }

  private splice(from: number, to: number, replacement: string): void {
    this.text = this.text.slice(0, from) + replacement + this.text.slice(to);
  }
}

function endOf(node: Node): number {
  return node.offset + node.length;
}
