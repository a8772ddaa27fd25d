// Keeps what is typed and ticked through a reload. When the form goes, it shows whatever of that the agent did not get.

/** @typedef {{name: string, value: string, ticked: boolean}} Field */

const PREFIX = "askbridge.reply.";
const KEPT_MS = 7 * 24 * 60 * 60 * 1000;

// The key names the wait and not the link, which is a credential.
const key = PREFIX + document.body.dataset.wait;

/** @returns {Field[]} */
function load() {
  try {
    for (const name of Object.keys(localStorage).filter((name) => name.startsWith(PREFIX))) {
      if (Date.now() - JSON.parse(localStorage[name]).at > KEPT_MS) localStorage.removeItem(name);
    }
    return JSON.parse(localStorage[key] ?? "{}").fields ?? [];
  } catch {
    return []; // Storage is turned off.
  }
}

let draft = load();
/**
 * The draft as it was last sent.
 * @type {Field[]}
 */
let submitted = [];

/** @param {Field[]} fields */
function keep(fields) {
  draft = fields;
  try {
    if (fields.length > 0) localStorage.setItem(key, JSON.stringify({ at: Date.now(), fields }));
    else localStorage.removeItem(key);
  } catch {
    // Storage is full or turned off. The draft then lasts as long as the page.
  }
}

/** @returns {(HTMLTextAreaElement | HTMLInputElement)[]} */
function controls() {
  return Array.from(document.querySelectorAll("form textarea, form [type=checkbox], form [type=radio]"));
}

function save() {
  const fields = controls()
    .filter((control) => ("checked" in control ? control.checked : control.value.trim() !== ""))
    .map((control) => ({ name: control.name, value: control.value, ticked: "checked" in control }));
  keep(fields);
}

// A question that the draft says nothing of keeps the answer that it has from a chat.
function restore() {
  for (const control of controls()) {
    const [first, ...rest] = draft.filter((field) => field.name === control.name);
    if (!first) continue;
    if ("checked" in control) control.checked = [first, ...rest].some((field) => field.value === control.value);
    else control.value = first.value;
  }
}

/** @param {string} text */
function plain(text) {
  return text.replace(/\r\n?/g, "\n").trim().toLowerCase();
}

/**
 * Goes by what the stored answer holds, since a send whose reply was lost may have been stored all the same.
 * @param {Element} dock
 */
function showUnsent(dock) {
  /** @type {string[]} */
  const stored = JSON.parse(dock.getAttribute("data-said") ?? "[]");
  const accepted = dock.hasAttribute("data-following") ? submitted.map((field) => field.value) : [];
  const said = new Set(["", ...stored, ...accepted].map(plain));
  const unsent = draft.filter((field) => !said.has(plain(field.value)));
  keep(unsent);
  const template = /** @type {HTMLTemplateElement} */ (document.getElementById("unsent-draft"));
  const notice = document.importNode(template.content, true);
  const box = notice.querySelector("textarea");
  if (unsent.length > 0 && box && !dock.querySelector(".unsent")) {
    box.value = unsent.map((field) => (field.ticked ? "☑ " : "") + field.value).join("\n");
    dock.prepend(notice);
  }
}

/** @type {Element | null} */
let shown = null;

// Each dock is filled once, since setting a field's value would cut short a word in an input method.
function show() {
  const dock = document.querySelector(".dock");
  if (dock === shown) return;
  shown = dock;
  if (dock instanceof HTMLFormElement) restore();
  else if (dock) showUnsent(dock);
}

// A send with no script, or typing while this loaded, has filled the form with something newer.
const typed = controls().some((control) => control.type === "textarea" && control.value !== control.defaultValue);
if (typed || document.querySelector("form .warning")) save();
show();
document.addEventListener("input", save);
document.addEventListener("submit", () => {
  save();
  if (!document.querySelector("[aria-busy]")) submitted = draft;
});
document.addEventListener("redrawn", show);
