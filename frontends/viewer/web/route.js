// The address is `#/PROJECT/VIEW?QUERY`, and holds all that a bookmark needs.

let firstProject = "";

/** Clears the keys that speak of one row of a list. */
export const noRow = { id: "", event: "", from: "" };

/** @param {string} project The one that an address without a project means. */
export function startIn(project) {
  firstProject = project;
}

export function route() {
  const address = new URL(location.hash.slice(1), location.origin);
  const [, project = "", view = ""] = address.pathname.split("/");
  return {
    project: new URLSearchParams(`p=${project}`).get("p") || firstProject,
    view: view || "overview",
    query: Object.fromEntries(address.searchParams),
  };
}

/** @param {Query} query Empty values are left out. */
export function queryString(query) {
  const entries = Object.entries(query).filter(([, value]) => value !== "");
  const text = new URLSearchParams(entries.map(([key, value]) => [key, String(value)])).toString();
  return text && `?${text}`;
}

/**
 * @param {string} view
 * @param {Query} [query]
 */
export function link(view, query = {}, project = route().project) {
  return `#/${encodeURIComponent(project)}/${view}${queryString(query)}`;
}

/** @param {Query} changes */
export function linkWith(changes) {
  const { view, query } = route();
  return link(view, { ...query, ...changes });
}

/**
 * Records in the address what the view shows already.
 * @param {Query} changes
 */
export function amend(changes) {
  history.replaceState(history.state, "", linkWith(changes));
}

/**
 * Keeps values with this step of the browser's history, for when Back returns to it.
 * @param {Record<string, unknown>} values
 */
export function keepForReturn(values) {
  history.replaceState({ ...history.state, ...values }, "");
}
