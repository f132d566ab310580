import { queryString, route } from "./route.js";

/**
 * The token is part of the page's own path, so relative addresses carry it.
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function call(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error("The viewer has stopped. Run “gitmem view” again, and this page goes on working.");
  });
  const isJson = response.headers.get("Content-Type") === "application/json";
  const body = isJson ? await response.json() : { error: await response.text() };
  if (!response.ok) throw new Error(body.error.charAt(0).toUpperCase() + body.error.slice(1));
  return body;
}

/**
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {Query} [query]
 * @returns {Promise<Answers[Name]>}
 */
export function read(name, query = {}) {
  return call(name + queryString({ ...query, project: route().project }));
}

/**
 * @param {"act" | "undo"} name
 * @param {{action: Action} | {ticket: number}} body
 * @returns {Promise<Outcome>}
 */
export function write(name, body) {
  return call(name, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ ...body, project: route().project }),
  });
}
