// The inbox: the list of open waits, and the one wait that the address names.

import { focus, h, keyed, when } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/language.js";
import { effect, lifetime, signal } from "../lib/signal.js";
import { connection } from "../live/sync.js";
import { button, problem } from "../shell/controls.js";
import { shortcuts } from "../shell/shortcuts.js";
import { go, redirect, route, waitLink } from "../state/route.js";
import { openWaits } from "../state/waits.js";
import { checklist } from "./checklist.js";
import { waitList } from "./list.js";
import { listing } from "./listing.js";
import { waitPane } from "./wait.js";

export function inbox() {
  const shown = listing();
  /** The wait that is about to take the stage without the person having chosen it. */
  let unasked = "";
  const moveOn = () => {
    unasked = shown.next() ?? "";
    go(unasked ? waitLink(unasked) : "/");
  };
  /** @param {string} id */
  const pane = (id) => {
    const slidIn = id === unasked;
    unasked = "";
    return waitPane(id, { slidIn, moveOn });
  };

  // Only an empty stage is ever filled unasked, so a new wait never replaces the one being read.
  let wasIdle = false;
  effect(() => {
    const [[first], empty, wanted] = [shown.ids.get(), !route.get().wait, lifetime()];
    const fill = () => {
      if (!first || wanted.aborted) return;
      unasked = wasIdle ? first : "";
      redirect(waitLink(first));
    };
    // The address cannot change while the view for it is being built.
    if (first && empty) queueMicrotask(fill);
    else wasIdle = empty && openWaits.peek() !== undefined;
  });

  // A phone has room for the list or the stage.
  const listInFront = signal(false);
  effect(() => {
    route.get();
    // A change of filter may fill the stage, and must not take the list away.
    if (!document.activeElement?.matches("[type=search]")) listInFront.set(false);
  });
  /** @param {string} selector */
  const showList = (selector) => {
    listInFront.set(true);
    focus(selector);
  };
  shortcuts({ "Mod+k": () => showList("[type=search]") });

  const count = () => t("list.back", { count: openWaits.get()?.length ?? 0 });
  const idle = () =>
    when(
      () => openWaits.get()?.length === 0,
      checklist,
      () => when(shown.filter.get, filteredOut, loading),
    );
  return h(
    "div",
    { class: "panes", "data-front": () => (listInFront.get() ? "list" : "stage") },
    waitList(shown),
    h(
      "div",
      { id: "stage", tabindex: -1 },
      button([icon("back"), count], () => showList(".waits h2"), { class: "to-list" }),
      keyed(
        () => route.get().wait,
        (id) => (id ? pane(id) : idle()),
      ),
    ),
  );
}

const filteredOut = () => h("div", { class: "page" }, h("p", { class: "muted" }, t("list.filteredOut")));

const loading = () =>
  h(
    "div",
    { class: "page" },
    problem(() => (connection() === "offline" ? t("error.unreachable") : "")),
  );
