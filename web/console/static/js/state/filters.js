// A page's filters. They live in the address, so that Back, a reload and a link all keep them.

import { redirect, route } from "./route.js";

/**
 * One parameter of the address, which is empty when it is absent.
 * @param {string} name
 * @returns {import("../lib/signal.js").Signal<string>}
 */
export const filter = (name) => ({
  get: () => route.get().query.get(name) ?? "",
  peek: () => route.peek().query.get(name) ?? "",
  set: (value) => setFilters({ [name]: value }),
});

/**
 * Changes several filters at once. That goes back to the first page, unless offset is among them.
 * @param {Record<string, string>} values
 */
export function setFilters(values) {
  const query = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries({ offset: "", ...values })) {
    if (value) query.set(name, value);
    else query.delete(name);
  }
  redirect(`/?${query}`);
}
