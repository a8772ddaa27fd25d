import * as http from "node:http";
import * as https from "node:https";
import { Readable } from "node:stream";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { AskbridgeError, Refused, Unreachable } from "./errors.js";
import type { Body } from "./upload.js";

export const RETRY_PAUSE_MS = 250;
export const SILENCE_MS = 30_000;
/** How long past its deadline a wait's server is still looked for. It may hold an answer that came in time. */
export const LATE_MS = 60_000;
/** The caller is past its rate, the server's store is down, or a proxy has answered for the server. */
const TEMPORARY = [429, 502, 503, 504];

interface Request {
  /** Makes it a POST. */
  body?: Body;
  /** How long the connection may be silent before it counts as dead. */
  silenceMs?: number;
  signal?: AbortSignal;
}

/** Requests to one server. No error quotes the key, and no redirect is followed. */
export class Server {
  readonly #url: URL;
  readonly #headers: Record<string, string>;

  constructor(url: string, key: string) {
    const parsed = URL.canParse(url) ? new URL(url) : undefined;
    if (!parsed || !["http:", "https:"].includes(parsed.protocol) || parsed.username || parsed.password) {
      throw new AskbridgeError("the server's address must look like http://127.0.0.1:3737; check url or ASKBRIDGE_URL");
    }
    if (/\p{Cc}/u.test(key)) {
      throw new AskbridgeError("the key has a control character in it; check apiKey or ASKBRIDGE_API_KEY");
    }
    this.#url = parsed;
    // Headers go out as Latin-1, and the server compares UTF-8.
    this.#headers = key ? { authorization: `Bearer ${Buffer.from(key).toString("latin1")}` } : {};
  }

  /** Makes one request, and returns its reply's JSON. Unreachable means that a repeat may succeed. */
  async request<T>(path: string, request: Request): Promise<T> {
    try {
      return (await json(this.stream(path, request))) as T;
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      throw new AskbridgeError(`the reply from ${this.#url.host} is not askbridge's JSON; check the address`);
    }
  }

  /** Makes one request, and streams its reply. */
  async *stream(path: string, { body, silenceMs = SILENCE_MS, signal }: Request): AsyncGenerator<Buffer> {
    const request = (this.#url.protocol === "https:" ? https : http).request(
      this.#url.href.replace(/\/+$/, "") + path,
      {
        method: body ? "POST" : "GET",
        headers: { ...this.#headers, ...(body && { "content-type": body.type }) },
        timeout: silenceMs,
        signal,
      },
    );
    const sending = Readable.from(body?.chunks() ?? [], { objectMode: false });
    try {
      // A refusal can come before all has been sent.
      const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
        request.on("response", resolve).on("error", reject);
        request.on("timeout", () => request.destroy(new Error("it has fallen silent")));
        request.flushHeaders();
        sending.on("error", reject).pipe(request);
      });
      const status = response.statusCode ?? 0;
      if (status >= 300) throw await refusal(status, response);
      yield* response;
    } catch (error) {
      if (error instanceof AskbridgeError) throw error;
      const { message, code } = error as NodeJS.ErrnoException;
      throw new Unreachable(
        `cannot reach askbridge at ${this.#url.host} (${message || code}); is \`askbridge serve\` running?`,
      );
    } finally {
      sending.destroy();
      request.destroy();
    }
  }
}

async function refusal(status: number, response: Readable): Promise<AskbridgeError> {
  const reply = (await json(response).catch(() => null)) as { error?: string; message?: string } | null;
  const code = reply?.error || `HTTP ${status}`;
  const message = reply?.message || code;
  return TEMPORARY.includes(status) ? new Unreachable(message) : new Refused(message, status, code);
}

/** Repeats an attempt until the server has been away for patienceMs, or the signal aborts. */
export async function retry<T>(patienceMs: number, attempt: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  for (let giveUp: number | undefined; ; await sleep(RETRY_PAUSE_MS)) {
    signal?.throwIfAborted();
    try {
      return await attempt();
    } catch (error) {
      signal?.throwIfAborted();
      giveUp ??= performance.now() + patienceMs;
      if (!(error instanceof Unreachable) || performance.now() >= giveUp) throw error;
    }
  }
}
