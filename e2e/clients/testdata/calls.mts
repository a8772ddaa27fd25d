// How the TypeScript client's calls end, on the server at ASKBRIDGE_URL.
import assert from "node:assert/strict";
import { truncate, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { AskbridgeError, type Attachment, Canceled, Client, Expired, Refused } from "askbridge";

const { ASKBRIDGE_URL: url, ASKBRIDGE_API_KEY: key, CLOSED_URL: closed } = process.env;
const people = new Client();

async function api(path: string, body?: object) {
  const response = await fetch(`${url}/api${path}`, {
    method: body ? "POST" : "GET",
    headers: { authorization: `Bearer ${key}` },
    body: body instanceof FormData ? body : JSON.stringify(body),
  });
  assert.ok(response.ok, `${path} gave ${response.status}`);
  return (await response.json()) as {
    waits: { id: string }[];
    history: { resolution: string }[];
    welcome: { key: string };
  };
}

async function openWait() {
  for (; ; await sleep(20)) {
    const [wait] = (await api("/waits")).waits;
    if (wait) return wait.id;
  }
}

test("require gives the same classes as import", () => {
  assert.equal(createRequire(import.meta.url)("askbridge").Client, Client);
});

test("only yes approves", async () => {
  for (const message of ["YES", "no", "yes but not on production"]) {
    const answer = people.ask({ question: "Drop it?", yesNo: true });
    await api(`/waits/${await openWait()}/respond`, { message });
    assert.equal((await answer).approved, message === "YES");
  }
});

test("text, images and files come unchanged", async () => {
  const png = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
  const asking = people.ask("Show me");
  const form = new FormData();
  form.set("message", " 继续 🚀");
  form.append("attachments", new Blob([Buffer.from(png, "base64")]), "a.png");
  form.append("attachments", new Blob(["panic"]), "crash.log");
  await api(`/waits/${await openWait()}/respond`, form);
  const { text, images, files } = await asking;
  assert.equal(text, " 继续 🚀");
  assert.deepEqual(images, [{ name: "a.png", mimeType: "image/png", data: Buffer.from(png, "base64") }]);
  assert.deepEqual([files[0]?.text, await files[0]?.read()], ["panic", Buffer.from("panic")]);
});

test("no answer rejects", async () => {
  await assert.rejects(people.ask({ question: "Anyone?", timeoutSeconds: 1 }), Expired);
  const ending = people.ask("Anyone?").catch((error) => error);
  const id = await openWait();
  await api(`/waits/${id}/cancel`, {});
  assert.ok((await ending) instanceof Canceled);
  assert.equal((await ending).waitId, id);
});

test("aborting withdraws the question", async () => {
  const abort = new AbortController();
  const asking = people.ask({ question: "Unwanted", signal: abort.signal });
  await openWait();
  abort.abort();
  await assert.rejects(asking, { name: "AbortError" });
  assert.equal((await api("/history?q=Unwanted")).history[0]?.resolution, "canceled");
});

test("a file that cannot go fails the call by name", async () => {
  await writeFile("huge.bin", "");
  await truncate("huge.bin", 200 << 20);
  const cases: [Attachment[], RegExp][] = [
    [["missing.log"], /cannot attach missing.log/],
    [["node_modules"], /node_modules: it is not a regular file/],
    [[{ name: "empty.txt", data: "" }], /empty.txt/],
    [["huge.bin"], /huge.bin.*50 MiB/],
    [[...Array(10).fill({ name: "a", data: "a" }), "huge.bin"], /huge.bin.*10/],
  ];
  for (const [attachments, expected] of cases) {
    await assert.rejects(people.ask({ question: "See?", attachments }), expected);
  }
  const stranger = new Client({ apiKey: "wrong" }).notify({ message: "See", attachments: ["huge.bin"] });
  await assert.rejects(stranger, (error) => error instanceof Refused && error.status === 401);
  assert.deepEqual((await api("/waits")).waits, []);
});

test("failures name their cause and never quote the key", async () => {
  for (const [address, apiKey, expected] of [
    [url, "wrong-secret", /key/],
    [url, "wrong\r\nsecret", /control character/],
    [`${url}/elsewhere`, key, /404/],
    [closed, "secret", /cannot reach askbridge/],
    [closed?.replace("//", "//me:secret@"), "secret", /must look like/],
  ] as const) {
    const error = await (async () => new Client({ url: address, apiKey, connectSeconds: 0 }).ask("Go?"))().catch(
      (e) => e,
    );
    assert.ok(error instanceof AskbridgeError);
    assert.match(error.message, expected);
    assert.doesNotMatch(error.message, /secret/);
  }
});

test("a member lists their own waits, and hands one over", async () => {
  const add = async (name: string) => new Client({ apiKey: (await api("/people", { name })).welcome.key });
  const [ann, bob] = [await add("ann"), await add("bob")];
  await api("/channels", {
    name: "bob",
    keys: { type: "webhook", format: "slack", person: "bob", after: "1h", url: closed },
  });
  const answer = ann.ask({ question: "Whose?", project: "shop" });
  const id = await openWait();
  assert.deepEqual(await bob.waits(), []);
  await assert.rejects(bob.handOver(id, "ann"), (error) => error instanceof Refused && error.status === 404);
  await ann.handOver(id, "bob");
  assert.deepEqual(await bob.waits(), [{ id, question: "Whose?", project: "shop", owner: "ann", sharedWith: ["bob"] }]);
  await api(`/waits/${id}/respond`, { message: "Ours" });
  assert.equal((await answer).text, "Ours");
});
