// Files in a draft: pasted, dropped or picked, shown small, and removable.

import { each, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/language.js";
import { effect, lifetime, signal } from "../lib/signal.js";
import { fileButton, iconButton } from "../shell/controls.js";
import { attachedFile, attachFile, draftOf, fileStored, removeFile } from "../state/drafts.js";
import { fileLabel } from "./files.js";

/** @import { Wait } from "../types.js" */
/** @import { Sender } from "./send.js" */

/** These are the server's limits. */
const LIMITS = { files: 10, mebibytes: 50 };
const PICTURE = /^image\/(png|jpeg|gif|webp)$/;

/**
 * Takes files from anywhere on the page while the current effect lasts.
 * @param {Wait} wait
 * @param {Sender} sender
 */
export function fileInput(wait, { error }) {
  const keys = () => draftOf(wait.id).files;
  /** @param {File[]} files */
  const add = async (files) => {
    error.set("");
    /** @param {File} file */
    const attach = async (file) => {
      const fault = faultOf(file, keys().length) || (!(await attachFile(wait, file)) && "file.unreadable");
      return fault ? t(fault, { name: file.name, ...LIMITS }) : [];
    };
    const faults = (await Promise.all(files.map(attach))).flat();
    if (faults.length > 0) error.set(faults.join(" "));
  };
  const dragging = signal(false);
  listen(add, dragging.set);

  const limits = t("file.limits", LIMITS);
  const label = {
    class: "button quiet square",
    "aria-label": t("file.attach"),
    title: `${t("file.attach")}\n${limits}`,
  };
  return {
    dragging,
    picker: fileButton(icon("attach"), { name: "attachments", multiple: true }, add, label),
    previews: [
      each(h("ul", { class: "thumbnails" }), keys, String, (key) => preview(wait, key.peek())),
      h("p", { class: "fine", hidden: () => keys().length === 0 && !dragging.get() }, limits),
    ],
  };
}

/**
 * @param {File} file
 * @param {number} attached
 */
function faultOf(file, attached) {
  if (file.size === 0) return "file.empty";
  if (file.size > LIMITS.mebibytes << 20) return "file.tooLarge";
  return attached >= LIMITS.files ? "file.tooMany" : undefined;
}

/**
 * @param {(files: File[]) => void} add
 * @param {(over: boolean) => void} setDragging
 */
function listen(add, setDragging) {
  const options = { signal: lifetime() };
  /** @param {ClipboardEvent} event */
  const paste = (event) => {
    const files = [...(event.clipboardData?.files ?? [])];
    if (files.length === 0) return;
    // Cells copied from a spreadsheet come as text and as a picture, and the text should still go in.
    if (!event.clipboardData?.types.includes("text/plain")) event.preventDefault();
    add(files);
  };
  /** @param {DragEvent} event */
  const drag = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setDragging(event.type === "dragover");
    if (event.type === "drop") add([...event.dataTransfer.files]);
  };
  document.addEventListener("paste", paste, options);
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) addEventListener(type, drag, options);
}

/**
 * @param {Wait} wait
 * @param {string} key
 */
function preview(wait, key) {
  const file = signal(/** @type {File | undefined} */ (undefined));
  effect(() => {
    fileStored.get();
    if (!file.peek()) attachedFile(key).then(file.set);
  });
  const remove = iconButton("close", t("file.remove"), () => removeFile(wait, key), { class: "remove" });
  return h("li", {}, () => thumbnail(file.get()), remove);
}

/** @param {File | undefined} file */
function thumbnail(file) {
  if (!file || !PICTURE.test(file.type)) return h("div", { class: "file" }, file ? fileLabel(file) : icon("file"));
  const src = URL.createObjectURL(file);
  lifetime().addEventListener("abort", () => URL.revokeObjectURL(src));
  return h("img", { src, alt: file.name });
}
