// Images in a draft: pasted, dropped or picked, shown small, and removable.

import { each, h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/language.js";
import { lifetime, signal } from "../lib/signal.js";
import { fileButton, iconButton } from "../shell/controls.js";
import { attachImage, draftOf, removeImage, storedImage } from "../state/drafts.js";

/** @import { Wait } from "../types.js" */
/** @import { Sender } from "./send.js" */

const MAX_IMAGES = 10;
const MAX_BYTES = 20 << 20;
const TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp", "image/tiff"];

/**
 * Takes images from anywhere on the page while the current effect lasts.
 * @param {Wait} wait
 * @param {Sender} sender
 */
export function imageInput(wait, { error }) {
  /** @param {File[]} files */
  const add = (files) => {
    error.set("");
    for (const file of files) {
      const fault = faultOf(file, draftOf(wait.id).images.length);
      if (fault) error.set(t(fault, { name: file.name }));
      else attachImage(wait, file);
    }
  };
  const dragging = signal(false);
  listen(add, dragging.set);

  const picker = { name: "images", accept: TYPES.join(), multiple: true };
  const label = { class: "button quiet square", "aria-label": t("image.attach"), title: t("image.attach") };
  return {
    dragging,
    picker: fileButton(icon("image"), picker, add, label),
    previews: each(
      h("ul", { class: "thumbnails" }),
      () => draftOf(wait.id).images,
      String,
      (key) => preview(wait, key.peek()),
    ),
  };
}

/**
 * @param {File} file
 * @param {number} attached
 */
function faultOf(file, attached) {
  if (!TYPES.includes(file.type)) return "image.badType";
  if (file.size > MAX_BYTES) return "image.tooLarge";
  return attached >= MAX_IMAGES ? "image.tooMany" : undefined;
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
  const [image, shown] = [h("img", { alt: t("image") }), lifetime()];
  storedImage(key).then((file) => {
    if (!file || shown.aborted) return;
    image.src = URL.createObjectURL(file);
    image.alt = file.name;
    shown.addEventListener("abort", () => URL.revokeObjectURL(image.src));
  });
  return h(
    "li",
    {},
    image,
    iconButton("close", t("image.remove"), () => removeImage(wait, key), { class: "remove" }),
  );
}
