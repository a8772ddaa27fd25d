// What the pages that look back have in common: filters, paging and staying current.

import { resource } from "../lib/api.js";
import { each, h, when } from "../lib/dom.js";
import { language, t } from "../lib/language.js";
import { computed, effect, signal } from "../lib/signal.js";
import { after, coalesced } from "../lib/timing.js";
import { onServerEvent } from "../live/sync.js";
import { button, problem, searchBox } from "../shell/controls.js";
import { filter } from "../state/filters.js";

const PAGE_SIZE = 25;
const TYPING_PAUSE = 200;

/**
 * Loads the page of a list that the address names. Only the first page follows new events.
 * @template {{total: number, exactTotal?: boolean}} T
 * @param {string} path
 * @param {() => Record<string, string>} filters should come from the address too.
 */
export function paged(path, filters) {
  const from = filter("offset");
  const offset = () => Math.max(Number.parseInt(from.get(), 10) || 0, 0);
  const address = computed(
    () => `${path}?${new URLSearchParams({ ...filters(), offset: `${offset()}`, limit: `${PAGE_SIZE}` })}`,
  );
  /** @type {import("../lib/api.js").Resource<T>} */
  const { data, error, reload } = resource(address.get);
  const refresh = coalesced(1000, async () => offset() === 0 && reload());
  onServerEvent(refresh);

  const total = () => data.get()?.total ?? 0;
  /**
   * @param {string} label
   * @param {number} step
   */
  const turn = (label, step) => {
    const possible = () => (step < 0 ? offset() > 0 : offset() + step < total());
    // A saved address may lie past the end of a list that has shrunk.
    const target = () => Math.max(Math.min(offset(), total()) + step, 0);
    return button(label, () => possible() && from.set(`${target() || ""}`), { "aria-disabled": () => !possible() });
  };
  const range = () => {
    const all = total().toLocaleString(language()) + (data.get()?.exactTotal === false ? "+" : "");
    const to = Math.min(offset() + PAGE_SIZE, total());
    return offset() < total() ? t("page.range", { from: offset() + 1, to, total: all }) : t("noMatch");
  };
  const failure = problem(error.get);
  const pager = h(
    "div",
    { class: "pager" },
    h("p", { class: "muted", role: "status" }, () => data.get() && range()),
    turn(t("page.newer"), -PAGE_SIZE),
    turn(t("page.older"), PAGE_SIZE),
  );
  const several = () => total() > PAGE_SIZE || offset() > 0;
  return { data, offset, refresh, footer: [failure, pager], footerIfLong: [failure, when(several, () => pager)] };
}

/**
 * A search box that sets a filter once the typing pauses, and follows it when it changes otherwise.
 * @param {string} label
 * @param {import("../lib/signal.js").Signal<string>} words
 */
export function wordsFilter(label, words) {
  const typed = signal(words.peek());
  const box = searchBox(label, typed.set);
  const input = /** @type {HTMLInputElement} */ (box.querySelector("input"));
  const current = computed(words.get);
  effect(() => {
    typed.set(current.get());
    if (input.value.trim() !== current.get()) input.value = current.get();
  });
  effect(() => {
    const text = typed.get();
    if (text !== words.peek()) after(TYPING_PAUSE, () => words.set(text));
  });
  return box;
}

/**
 * A menu that sets a filter, and follows both it and the choices.
 * @param {() => Record<string, string>} labels by value
 * @param {{get(): string, set(value: string): void}} chosen
 * @param {import("../lib/dom.js").Attributes} attributes
 */
export function choiceFilter(labels, chosen, attributes) {
  const menu = h("select", { ...attributes, on: { change: () => chosen.set(menu.value) } });
  // The choice of no filter comes first.
  const choices = () => Object.entries(labels()).sort(([a], [b]) => Number(b === "") - Number(a === ""));
  each(
    menu,
    choices,
    ([value]) => value,
    (choice) => h("option", { value: choice.peek()[0] }, () => choice.get()[1]),
  );
  effect(() => {
    labels();
    menu.value = chosen.get();
  });
  return menu;
}

/**
 * A view other than the inbox.
 * @param {import("../lib/dom.js").Child} title
 * @param {import("../lib/dom.js").Child[]} content
 */
export const page = (title, ...content) =>
  h("div", { id: "stage", class: "page", tabindex: 0 }, h("h1", { dir: "auto" }, title), content);
