import { queryString, route } from "./route.js";

/** The server has answered, with an error. */
export class Refusal extends Error {
  /**
   * @param {string} reason
   * @param {number} status
   */
  constructor(reason, status) {
    super(reason.charAt(0).toUpperCase() + reason.slice(1));
    this.status = status;
  }
}

/**
 * The token is part of the page's own path, so relative addresses carry it.
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function call(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error("The viewer has stopped. Run “gitmem view” again, and open the address that it prints.");
  });
  const isJson = response.headers.get("Content-Type") === "application/json";
  const body = isJson ? await response.json() : { error: await response.text() };
  if (!response.ok) throw new Refusal(body.error, response.status);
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
 * @param {{actions: Action[], project: string} | {ticket: number}} body
 * @returns {Promise<Outcome>}
 */
export function write(name, body) {
  return call(name, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
}
