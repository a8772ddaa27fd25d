// What the pages that look back have in common: filters, paging and staying current.

import { resource } from "../lib/api.js";
import { h, when } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { effect, signal } from "../lib/signal.js";
import { coalesced } from "../lib/timing.js";
import { onServerEvent } from "../live/sync.js";
import { button, problem } from "../shell/controls.js";

const PAGE_SIZE = 25;

/**
 * Loads one page of a list. A change of filter goes back to the first page, which alone follows new events.
 * @template {{total: number}} T
 * @param {string} path
 * @param {() => Record<string, string>} filters
 */
export function paged(path, filters) {
  const query = signal({ filters: filters(), offset: 0 });
  effect(() => query.set({ filters: filters(), offset: 0 }));
  const offset = () => query.get().offset;
  /** @type {import("../lib/api.js").Resource<T>} */
  const { data, error, reload } = resource(
    () => `${path}?${new URLSearchParams({ ...query.get().filters, offset: `${offset()}`, limit: `${PAGE_SIZE}` })}`,
  );
  const refresh = coalesced(1000, async () => reload());
  onServerEvent(() => offset() === 0 && refresh());

  const total = () => data.get()?.total ?? 0;
  /**
   * @param {string} label
   * @param {number} step
   */
  const turn = (label, step) => {
    const possible = () => offset() + step >= 0 && offset() + step < total();
    const click = () => possible() && query.set({ ...query.peek(), offset: offset() + step });
    return button(label, click, { "aria-disabled": () => !possible() });
  };
  const range = () =>
    total() > 0
      ? t("page.range", { from: offset() + 1, to: Math.min(offset() + PAGE_SIZE, total()), total: total() })
      : t("noMatch");
  const failure = problem(error.get);
  const pager = h(
    "div",
    { class: "pager" },
    h("p", { class: "muted", role: "status" }, () => data.get() && range()),
    turn(t("page.newer"), -PAGE_SIZE),
    turn(t("page.older"), PAGE_SIZE),
  );
  const several = () => total() > PAGE_SIZE;
  return { data, offset, footer: [failure, pager], footerIfLong: [failure, when(several, () => pager)] };
}

/**
 * A view other than the inbox.
 * @param {import("../lib/dom.js").Child} title
 * @param {import("../lib/dom.js").Child[]} content
 */
export const page = (title, ...content) =>
  h("div", { id: "stage", class: "page", tabindex: 0 }, h("h1", { dir: "auto" }, title), content);
