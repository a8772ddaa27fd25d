// What the browser keeps between visits: small values in localStorage, files in IndexedDB.
// Either may be full or forbidden, so a write reports whether it worked and a read never throws.

import { signal } from "./signal.js";

const PREFIX = "askbridge.";

/** @param {string} key */
export function read(key) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value null removes the key.
 */
export function write(key, value) {
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/**
 * Writes a value as if another tab had, so that this tab's signals follow it too.
 * @param {string} key
 * @param {unknown} value
 */
export function replace(key, value) {
  write(key, value);
  dispatchEvent(new StorageEvent("storage", { key: PREFIX + key }));
}

export function keys() {
  try {
    return Object.keys(localStorage).flatMap((key) => (key.startsWith(PREFIX) ? key.slice(PREFIX.length) : []));
  } catch {
    return [];
  }
}

/** @param {(key: string) => void} listener is told of each key that another tab changes. */
export function onChange(listener) {
  addEventListener("storage", ({ key }) => key?.startsWith(PREFIX) && listener(key.slice(PREFIX.length)));
}

/**
 * A signal that outlasts a reload and is the same in every tab.
 * @template T
 * @param {string} key
 * @param {T} initial
 * @returns {import("./signal.js").Signal<T>}
 */
export function stored(key, initial) {
  const state = signal(read(key) ?? initial);
  onChange((changed) => changed === key && state.set(read(key) ?? initial));
  return {
    ...state,
    set(value) {
      write(key, value);
      state.set(value);
    },
  };
}

/**
 * @param {string} key
 * @returns {Promise<File | undefined>}
 */
export const readFile = (key) =>
  inTurn(async () => {
    const kept = await transact("readonly", (files) => files.get(key));
    return !kept || kept instanceof File ? kept : new File([kept.bytes], kept.name, { type: kept.type });
  }).catch(() => undefined);

/**
 * It stores the file's parts, since a private window of Safari refuses a File.
 * @param {string} key
 * @param {File | null} file null removes the key.
 */
export const writeFile = (key, file) =>
  inTurn(async () => {
    const parts = file && { name: file.name, type: file.type, bytes: await file.arrayBuffer() };
    await transact("readwrite", (files) => (parts ? files.put(parts, key) : files.delete(key)));
    return true;
  }).catch(() => false);

/** @type {Promise<unknown>} */
let latest = Promise.resolve();

/**
 * Runs work after all earlier work, so that removing a file cannot overtake storing it.
 * @template T
 * @param {() => Promise<T>} work
 */
function inTurn(work) {
  const result = latest.then(work, work);
  latest = result;
  return result;
}

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/**
 * @param {IDBTransactionMode} mode
 * @param {(files: IDBObjectStore) => IDBRequest} work
 */
async function transact(mode, work) {
  database ??= new Promise((resolve, reject) => {
    const opening = indexedDB.open("askbridge");
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  const transaction = (await database).transaction("files", mode);
  const request = work(transaction.objectStore("files"));
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  return request.result;
}
