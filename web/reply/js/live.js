// Sends the form without leaving the page, and keeps the page up to date. The server draws everything:
// this only fetches the page again, moves its parts in, and tells the other scripts with a "redrawn" event.

const POLL_MS = 2000;
const TIMEOUT_MS = 60_000;

/** Where the page is read from. After a send, the server names the page that follows the answer. */
let address = new URL(location.href);
/** Counts the sends, so that a page which was read before one is not shown after it. */
let sends = 0;

const dock = () => document.querySelector(".dock");
// Safari has had this only since version 16.
const timeout = () => AbortSignal.timeout?.(TIMEOUT_MS);
const sending = () => Boolean(dock()?.hasAttribute("aria-busy"));

/**
 * Fails for whatever is no page of this wait, such as a tunnel's error.
 * @param {Response} response
 */
async function read(response) {
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (page.body.dataset.wait !== document.body.dataset.wait) throw new Error(`HTTP ${response.status}`);
  return page;
}

/**
 * Moves in the elements of page that a selector names, by their ids. A form that is still wanted is never replaced.
 * @param {Document} page
 * @param {string} selector
 */
function show(page, selector) {
  document.body.dataset.state = page.body.dataset.state ?? "";
  const next = page.querySelector(".dock");
  if (next && next.id !== dock()?.id) {
    const focused = sending() || dock()?.contains(document.activeElement);
    dock()?.replaceWith(next);
    if (focused) document.getElementById("outcome")?.focus();
  }
  for (const part of page.querySelectorAll(selector)) {
    const shown = document.getElementById(part.id);
    if (shown?.innerHTML !== part.innerHTML) shown?.replaceChildren(...part.childNodes);
  }
  document.dispatchEvent(new Event("redrawn"));
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement} button
 */
async function send(form, button) {
  const body = new FormData(form);
  if (button instanceof HTMLButtonElement && button.name) body.append(button.name, button.value);
  sends++;
  form.querySelector(".tapped")?.classList.remove("tapped");
  button.classList.add("tapped");
  document.getElementById("problem")?.replaceChildren();
  setBusy(form, true);
  // An upload takes as long as it takes.
  const signal = form.querySelector(".chosen li") ? null : timeout();
  let failure = "unreachable";
  try {
    const response = await fetch(form.action, { method: "POST", body, signal, headers: { Accept: "text/html" } });
    if (response.status === 413) failure = "too-large";
    const page = await read(response);
    if (page.querySelector(".dock[data-following]")) address = new URL("?check=1", address);
    show(page, "[data-live], #problem");
  } catch {
    const template = /** @type {HTMLTemplateElement} */ (document.getElementById(failure));
    document.getElementById("problem")?.replaceChildren(document.importNode(template.content, true));
  }
  setBusy(form, false);
  document.querySelector("#problem > *")?.scrollIntoView({ block: "nearest" });
}

/**
 * Typing goes on during a send, since the draft keeps it. A file that was added then would be lost.
 * @param {HTMLFormElement} form
 * @param {boolean} busy
 */
function setBusy(form, busy) {
  if (busy) form.setAttribute("aria-busy", "true");
  else form.removeAttribute("aria-busy");
  form.querySelector("[type=file]")?.toggleAttribute("disabled", busy);
}

async function poll() {
  const { state } = document.body.dataset;
  if (!state || document.hidden || sending()) return;
  const [url, before] = [new URL(address), sends];
  url.searchParams.set("seen", state);
  let reached = true;
  try {
    const response = await fetch(url, { signal: timeout() });
    const page = response.status === 204 ? null : await read(response);
    if (page && sends === before && state === document.body.dataset.state) show(page, "[data-live]");
  } catch {
    reached = false;
  }
  document.getElementById("offline")?.toggleAttribute("hidden", reached);
}

async function follow() {
  await poll();
  setTimeout(follow, POLL_MS);
}

document.addEventListener("submit", (event) => {
  // A browser that does not say which button was pressed must send the form itself, or the choice would be lost.
  if (!event.submitter) return;
  event.preventDefault();
  // Enter in a field presses the hidden button, which is there to do nothing.
  if (event.target instanceof HTMLFormElement && !event.submitter.hidden && !sending()) {
    send(event.target, event.submitter);
  }
});
document.addEventListener("visibilitychange", poll);
setTimeout(follow, POLL_MS);
