// Requests to the server.

import { fromServer, t } from "./language.js";
import { effect, lifetime, signal } from "./signal.js";

const READ_PATIENCE = 15_000;
const WRITE_PATIENCE = 30_000;
/** An upload gets time for as slow a line as this, in bytes a millisecond. */
const SLOWEST_UPLOAD = 20;

/** A request that failed. Its status is 0 when no reply came, so it may have taken effect. */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {string} message
   * @param {string} [code] is the server's name for the refusal.
   */
  constructor(status, message, code) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/** Dispatches "unauthorized" when the server turns down this browser's key. */
export const refusals = new EventTarget();

/**
 * @param {"GET" | "POST" | "PUT" | "PATCH" | "DELETE"} method
 * @param {string} path
 * @param {object} [body] goes as JSON, unless it is FormData.
 * @param {{unwanted?: AbortSignal, patience?: number}} [limits] give the request up.
 * @returns {Promise<any>} the reply, whose shape the caller states.
 */
export async function request(method, path, body, { unwanted, patience = WRITE_PATIENCE } = {}) {
  const upload = body instanceof FormData;
  const bytes = upload ? [...body.values()].reduce((sum, part) => sum + (part instanceof File ? part.size : 0), 0) : 0;
  const writePatience = patience + Math.ceil(bytes / SLOWEST_UPLOAD);
  const late = AbortSignal.timeout(method === "GET" ? READ_PATIENCE : writePatience);
  const response = await fetch(path, {
    method,
    headers: { "Askbridge-Via": "console", ...(body && !upload && { "Content-Type": "application/json" }) },
    body: upload ? body : JSON.stringify(body),
    signal: unwanted ? AbortSignal.any([late, unwanted]) : late,
  }).catch(() => undefined);
  // What is not JSON comes from a proxy, and not from the server.
  const reply = await response?.json().catch(() => undefined);
  if (!response || !reply) throw new ApiError(0, t("error.unreachable"));
  if (response.ok) return reply;
  // The server then sends, in place of this page, one that says how to get in.
  if (reply.error === "forbidden-account") location.reload();
  if (response.status === 401) refusals.dispatchEvent(new Event("unauthorized"));
  throw new ApiError(response.status, fromServer(reply.message ?? reply.error), reply.error);
}

/** @param {string} path */
export const get = (path) => request("GET", path);

/**
 * @param {string} path
 * @param {object} [body]
 */
export const post = (path, body = {}) => request("POST", path, body);

/**
 * A tag for paths, which escapes each value.
 * @param {TemplateStringsArray} parts
 * @param {(string | number)[]} values
 */
export const url = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

/** @param {unknown} error */
export const reason = (error) => (error instanceof Error ? error.message : String(error));

/**
 * @template T
 * @typedef {{data: import("./signal.js").Readable<T | undefined>, error: import("./signal.js").Readable<string>, reload(): void}} Resource
 */

/**
 * Loads a path, and again when a signal that `path` reads changes. The last good reply stays meanwhile.
 * @template T
 * @param {() => string} path
 * @returns {Resource<T>}
 */
export function resource(path) {
  const data = signal(/** @type {T | undefined} */ (undefined));
  const error = signal("");
  const reloads = signal(0);
  effect(async () => {
    reloads.get();
    const wanted = lifetime();
    try {
      const reply = await get(path());
      if (wanted.aborted) return;
      data.set(reply);
      error.set("");
    } catch (failure) {
      if (!wanted.aborted) error.set(reason(failure));
    }
  });
  return { data, error, reload: () => reloads.set(reloads.peek() + 1) };
}
