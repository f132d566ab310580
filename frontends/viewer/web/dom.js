// Builds elements. Strings only ever become text nodes, so nothing stored can become markup.

/**
 * @param {Child} child
 * @returns {(Node | string)[]}
 */
function nodesOf(child) {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  if (child === false || child === null || child === undefined) return [];
  return [child instanceof Node ? child : String(child)];
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...nodesOf(children));
  return element;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes | string} attributes
 */
function dress(element, attributes) {
  const named = typeof attributes === "string" ? { class: attributes || undefined } : attributes;
  for (const [name, value] of Object.entries(named)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} attributes A string is the class; `onclick` and the like listen.
 * @param {...Child} children
 */
export function el(tag, attributes = "", ...children) {
  return fill(dress(document.createElement(tag), attributes), children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} attributes
 * @param {...Child} children
 */
export function svg(tag, attributes = "", ...children) {
  return fill(dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), children);
}

/** @param {string} id One that index.html has. */
export function fixed(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {unknown} failure */
export function problem(failure) {
  const message = failure instanceof Error ? failure.message : String(failure);
  return el("p", { class: "problem", role: "alert" }, message);
}

/**
 * Returns a function that fills the element with what `make` brings, unless it has been called again
 * in the meantime: answers need not come back in the order of the questions.
 * @param {Element} element
 */
export function filler(element) {
  let latest = 0;
  return async (/** @type {() => Promise<Child> | Child} */ make) => {
    const turn = ++latest;
    element.setAttribute("aria-busy", "true");
    const content = await (async () => make())().catch(problem);
    if (turn !== latest) return;
    fill(element, content).removeAttribute("aria-busy");
  };
}
