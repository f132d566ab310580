// Builds a document from the server's walk through its Markdown. HTML stays text, and nothing is fetched.

import { el, fill } from "./dom.js";
import { marked } from "./words.js";

/** @type {Record<string, keyof HTMLElementTagNameMap>} */
const containers = {
  paragraph: "p",
  heading: "h4",
  block_quote: "blockquote",
  list: "ul",
  item: "li",
  emph: "em",
  strong: "strong",
};

/** @type {Record<string, (text: string) => Node | string>} */
const leaves = {
  text: String,
  html_inline: String,
  html_block: (text) => el("pre", "", text.trimEnd()),
  code_block: (text) => el("pre", "", text.trimEnd()),
  code: (text) => el("code", "", text),
  softbreak: () => "\n",
  linebreak: () => el("br"),
  thematic_break: () => el("hr"),
};

/** @param {MarkdownStep} step */
function containerFor({ kind, text }) {
  if (kind === "numbered_list") return el("ol", { start: text });
  if (kind === "link" && /^https?:\/\//i.test(text))
    return el("a", { href: text, title: text, target: "_blank", rel: "noreferrer" });
  return el(containers[kind] ?? (kind === "document" ? "div" : "span"), { title: text || undefined });
}

/**
 * CommonMark has no tables, and gives one as a paragraph.
 * @param {HTMLElement} paragraph
 */
function asTable(paragraph) {
  if (!/^\|.*\n\|[-:| ]+(\n|$)/.test(paragraph.textContent ?? "")) return paragraph;
  /** @type {Child[][][]} */
  const rows = [[]];
  for (const node of [...paragraph.childNodes])
    for (const piece of node instanceof Text ? node.data.split(/([|\n])/) : [node]) {
      if (piece === "\n") rows.push([]);
      else if (piece === "|") rows.at(-1)?.push([]);
      else if (piece !== "") rows.at(-1)?.at(-1)?.push(piece);
    }
  const row = (/** @type {Child[][]} */ cells, /** @type {number} */ n) =>
    n !== 1 &&
    el(
      "tr",
      "",
      cells.filter((cell) => cell.length > 0).map((cell) => el(n === 0 ? "th" : "td", "", cell)),
    );
  return el("table", "", rows.map(row));
}

/**
 * @param {HTMLElement} root
 * @param {string[]} sought
 */
function markWithin(root, sought) {
  for (const parent of root.querySelectorAll("*"))
    fill(
      parent,
      [...parent.childNodes].map((node) => (node instanceof Text ? marked(node.data, sought) : node)),
    );
}

/**
 * @param {MarkdownStep[]} steps
 * @param {string[]} [sought] What is marked in it.
 */
export function prose(steps, sought = []) {
  const root = el("div", "prose");
  /** @type {HTMLElement} */
  let open = root;
  for (const step of steps) {
    const leaf = leaves[step.kind];
    if (leaf) open.append(leaf(step.text));
    else if (step.kind === "end") open = open.parentElement ?? root;
    else open = open.appendChild(containerFor(step));
  }
  for (const paragraph of root.querySelectorAll("p")) paragraph.replaceWith(asTable(paragraph));
  if (sought.length > 0) markWithin(root, sought);
  return root.textContent?.trim() ? root : null;
}
