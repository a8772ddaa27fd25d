// Lets each choice of files add to those before it, and lists them so that any can be taken out.

const input = /** @type {HTMLInputElement | null} */ (document.querySelector("[type=file]"));

/** @type {Map<string, File>} */
const chosen = new Map();

/** @param {HTMLInputElement} input */
function update(input) {
  const all = new DataTransfer();
  for (const file of chosen.values()) all.items.add(file);
  input.files = all.files;
}

/**
 * @param {HTMLInputElement} input
 * @param {File} file
 */
function add(input, file) {
  // A phone's camera gives every photo the same name.
  const id = [file.name, file.size, file.lastModified].join("/");
  const template = /** @type {HTMLTemplateElement} */ (document.getElementById("chosen-file"));
  const item = document.importNode(template.content, true).querySelector("li");
  const [picture, name, remove] = item?.children ?? [];
  if (chosen.has(id) || !item || !(picture instanceof HTMLImageElement) || !name || !remove) return;

  chosen.set(id, file);
  name.textContent = file.name;
  picture.addEventListener("error", () => picture.remove());
  picture.addEventListener("load", () => name.classList.add("unseen"));
  picture.src = URL.createObjectURL(file);
  remove.setAttribute("aria-label", `${remove.getAttribute("aria-label")} ${file.name}`);
  remove.addEventListener("click", () => {
    if (input.disabled) return; // The file is on its way already.
    chosen.delete(id);
    URL.revokeObjectURL(picture.src);
    item.remove();
    update(input);
  });
  document.querySelector(".chosen")?.append(item);
}

if (input) {
  const take = () => {
    for (const file of Array.from(input.files ?? [])) add(input, file);
    update(input);
  };
  input.classList.add("unseen");
  input.addEventListener("change", take);
  take();
}
