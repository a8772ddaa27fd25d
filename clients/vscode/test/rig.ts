import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const KEY = "the-key-for-these-tests";

/** The binary that ASKBRIDGE_BINARY names, serving from a temporary home. */
export class Rig {
  url = "http://127.0.0.1:0";
  readonly #home = mkdtempSync(join(tmpdir(), "askbridge-"));
  #process: ChildProcess | undefined;

  /** A second start uses the port of the first. */
  async start(): Promise<void> {
    const binary = process.env.ASKBRIDGE_BINARY;
    assert.ok(binary, "set ASKBRIDGE_BINARY, or run `go test ./e2e/clients`");
    const env = { HOME: this.#home, ASKBRIDGE_API_KEY: KEY };
    const child = spawn(binary, ["serve", "--listen", this.url.slice("http://".length), "--data-dir", this.#home], {
      env,
    });
    this.#process = child;
    this.url = await new Promise((resolve, reject) => {
      let log = "";
      child.on("exit", () => reject(new Error(log)));
      child.stderr.on("data", (chunk) => {
        log += chunk;
        const url = /askbridge is ready.*console=(\S+) /.exec(log)?.[1];
        if (url) resolve(url);
      });
    });
  }

  async kill(): Promise<void> {
    if (this.#process?.kill("SIGKILL")) await once(this.#process, "exit");
  }

  async close(): Promise<void> {
    await this.kill();
    rmSync(this.#home, { recursive: true });
  }

  /** Posts a body, or else gets. */
  async api(path: string, body?: object, key = KEY) {
    const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
    const response = await fetch(this.url + path, {
      method: body ? "POST" : "GET",
      headers,
      body: JSON.stringify(body),
    });
    assert.ok(response.ok, `${path}: ${response.status}`);
    return response.json();
  }

  async ask(question: string, key = KEY): Promise<string> {
    return (await this.api("/api/waits", { question }, key)).wait.id;
  }

  /** Adds a person, and returns their key. */
  async addPerson(name: string, role: string): Promise<string> {
    return (await this.api("/api/people", { name, role })).welcome.key;
  }
}
