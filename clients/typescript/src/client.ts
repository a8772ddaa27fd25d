import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type Result, readAnswer } from "./answer.js";
import { AskbridgeError, Refused } from "./errors.js";
import { LATE_MS, RETRY_PAUSE_MS, retry, Server, SILENCE_MS } from "./server.js";
import type { Answer, ClientOptions, Notification, OpenWait, Question } from "./types.js";
import { json, withFiles } from "./upload.js";

/** Under the idle time-out of common proxies. */
const POLL_SECONDS = 50;
/** Short, since whoever aborts is waiting. */
const WITHDRAW_MS = 5_000;

interface Wait {
  id: string;
  /** 0 is never. */
  expiresAt: number;
}

/** Asks people through one server. Any number of calls may share it. */
export class Client {
  readonly #server: Server;
  readonly #connectMs: number;

  constructor(options: ClientOptions = {}) {
    if (typeof options !== "object") throw new AskbridgeError("give the address as an option: new Client({ url })");
    const { env } = process;
    const url = options.url || env.ASKBRIDGE_URL || "http://127.0.0.1:3737";
    const key = options.apiKey || env.ASKBRIDGE_AGENT_KEY || env.ASKBRIDGE_API_KEY || "";
    this.#server = new Server(url.trim(), key.trim());
    this.#connectMs = (options.connectSeconds ?? 10) * 1000;
  }

  /** Asks a person, and resolves once they answer. A wait that closes with no answer rejects, so silence is never yes. */
  async ask(question: Question | string): Promise<Answer> {
    const { attachments, signal, ...fields } = typeof question === "string" ? ({ question } as Question) : question;
    // Each request is safe to repeat. The key keeps a second try from making a second wait, and an answer can be read again.
    const call = randomUUID();
    const sessionId = fields.sessionId || `ts-${call.slice(-12)}`;
    const body = await withFiles({ ...fields, key: fields.key || call, sessionId, call }, attachments);
    let wait: Wait | undefined;
    try {
      // The signal does not cut this request short, or a stored wait could be left with nobody to withdraw it.
      const store = () => this.#server.request<{ wait?: Wait }>("/api/waits", { body });
      ({ wait } = await retry(this.#connectMs, store, signal));
      if (!wait) throw new AskbridgeError("the server's reply has no wait in it; check the address");
      return readAnswer(this.#server, await this.#collect(wait, { sessionId, call }, signal));
    } catch (error) {
      if (wait && signal?.aborted) await this.#withdraw(wait, call).catch(() => {});
      if (error instanceof AskbridgeError) error.waitId = wait?.id;
      throw error;
    }
  }

  /** Tells people something without waiting for them, and resolves to the notification's id. */
  async notify(notification: Notification | string): Promise<string> {
    const { attachments, signal, ...fields } =
      typeof notification === "string" ? ({ message: notification } as Notification) : notification;
    const body = await withFiles(fields, attachments);
    const send = () => this.#server.request<{ id: string }>("/api/notifications", { body, signal });
    return (await retry(this.#connectMs, send, signal)).id;
  }

  /** Lists the open waits that the key may see, oldest first. For an agent's key, those are its own. */
  async waits(): Promise<OpenWait[]> {
    const list = () => this.#server.request<{ waits: (Wait & Partial<OpenWait>)[] }>("/api/waits", {});
    const { waits } = await retry(this.#connectMs, list);
    return waits.map(({ id, question = "", project = "", owner = "", sharedWith = [] }) => ({
      id,
      question,
      project,
      owner,
      sharedWith,
    }));
  }

  /** Gives an open wait to a colleague too. The first answer wins. */
  async handOver(waitId: string, to: string): Promise<void> {
    const path = `/api/waits/${encodeURIComponent(waitId)}/hand-over`;
    await retry(this.#connectMs, () => this.#server.request(path, { body: json({ to }) }));
  }

  async #collect(wait: Wait, caller: { sessionId: string; call: string }, signal?: AbortSignal): Promise<Result> {
    const query = new URLSearchParams({ ...caller, wait: `${POLL_SECONDS}`, continued: "true" });
    const silenceMs = POLL_SECONDS * 1000 + SILENCE_MS;
    const poll = () => this.#server.request<Result>(`/api/waits/${wait.id}/result?${query}`, { silenceMs, signal });
    // A server that is stopping replies at once, and the pause keeps that from spinning.
    for (; ; await sleep(RETRY_PAUSE_MS)) {
      const result = await retry(Math.max((wait.expiresAt || Infinity) - Date.now(), 0) + LATE_MS, poll, signal);
      if (result.status !== "pending") return result;
    }
  }

  /** Closes the wait, so that nobody answers a question that nothing is waiting on. */
  async #withdraw(wait: Wait, call: string): Promise<void> {
    const post = (action: string, fields: object) =>
      this.#server.request(`/api/waits/${wait.id}/${action}`, { body: json(fields), silenceMs: WITHDRAW_MS });
    try {
      await retry(WITHDRAW_MS, () => post("cancel", {}));
    } catch (error) {
      // An answer came first. Uncollected, it goes to whoever asks next with the same key.
      if (error instanceof Refused) await post("abandon", { call });
    }
  }
}
