// Sends opencode's prompts to askbridge. `askbridge setup client opencode --hooks` writes this file, over any edit.
//
// Each prompt gets one `askbridge hook` process, and three lines of JSON at most. The event goes in, and a decision
// may come out. A last line says whether opencode took it, or what became of the prompt at the terminal.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const command = ["askbridge", "hook", "opencode"];

export const Askbridge = async ({ client, directory }) => {
  /** For each prompt that is showing, the function that ends it. */
  const showing = new Map();
  /** For each busy session, the arguments of its tool calls. */
  const calls = new Map();
  /** For each session, the ids of the requests that it has made in this turn. */
  const requests = new Map();

  /** For each permission that opencode still waits for, its session, and any Deny that is being held back. */
  const permissions = new Map();

  const lastOf = async (id, role) => {
    const { data } = await client.session.messages({ path: { id }, throwOnError: true });
    return data.findLast((message) => message.info.role === role);
  };

  // A message that named no agent would move the session to the default one, and out of plan mode.
  const say = async (id, text, noReply) => {
    const { agent, model } = (await lastOf(id, "user")).info;
    const body = { agent, model, variant: model?.variant, noReply, parts: [{ type: "text", text }] };
    await client.session[noReply ? "prompt" : "promptAsync"]({ path: { id }, body, throwOnError: true });
  };

  // The client that a plugin is given has no method for these two routes.
  const post = (kind, id, body) => client._client.post({ url: `/${kind}/${id}/reply`, body, throwOnError: true });

  /** Removes and returns the permissions that a session waits for. */
  const takePermissions = (session) =>
    [...permissions].filter(([id, { sessionID }]) => sessionID === session && permissions.delete(id));

  // One Deny refuses all that a session waits for, so it is held back until the rest have their answers.
  const sendDenials = (session) => {
    if ([...permissions.values()].some(({ sessionID, denial }) => sessionID === session && !denial)) return;
    const held = takePermissions(session);
    if (held.length === 0) return;
    const message = [...new Set(held.map(([, { denial }]) => denial.message))].join("\n\n");
    const sent = post("permission", held[0][0], { reply: "reject", message });
    for (const [, { denial }] of held) sent.then(denial.resolve, denial.reject);
  };

  const dropPermissions = (session) => {
    for (const [id, { denial }] of takePermissions(session)) {
      denial?.reject(new Error("the prompt is no longer showing"));
      end(id, "continued");
    }
  };

  const apply = async ({ type, properties: { id, sessionID } }, decision) => {
    if (decision.say) await say(sessionID, decision.say, Boolean(decision.reply));
    if (decision.reply?.reply === "reject" && permissions.has(id)) {
      await new Promise((resolve, reject) => {
        permissions.get(id).denial = { message: decision.reply.message, resolve, reject };
        sendDenials(sessionID);
      });
    } else if (decision.reply) await post(type.split(".")[0], id, decision.reply);
  };

  const offer = (id, event, details = {}) => {
    if (showing.has(id)) return;
    // Detached, it lives to close its card when opencode or its terminal is killed.
    const options = { stdio: ["pipe", "pipe", "ignore"], detached: true, windowsHide: true };
    const hook = spawn(command[0], command.slice(1), options);
    const started = Promise.resolve(details)
      .catch(() => ({}))
      .then((more) => hook.stdin.write(`${JSON.stringify({ ...event, directory, ...more })}\n`));
    const finish = (last) => started.then(() => hook.stdin.end(`${JSON.stringify(last)}\n`));
    const forget = () => showing.get(id) === finish && showing.delete(id);
    showing.set(id, finish);
    // If askbridge is missing or fails, the terminal's own prompt is still there.
    hook.on("error", forget).on("close", forget).stdin.on("error", forget);
    createInterface({ input: hook.stdout }).once("line", async (line) => {
      if (!forget()) return;
      try {
        await apply(event, JSON.parse(line));
        finish({});
      } catch (error) {
        finish({ error: `opencode refused it: ${error?.message ?? JSON.stringify(error)}` });
      }
    });
  };

  const end = (id, outcome) => {
    showing.get(id)?.({ outcome });
    showing.delete(id);
  };

  const describeIdle = async (id) => {
    const [session, last] = await Promise.all([client.session.get({ path: { id } }), lastOf(id, "assistant")]);
    const texts = (last?.parts ?? []).filter((part) => part.type === "text").map((part) => part.text);
    return {
      subagent: Boolean(session.data?.parentID),
      lastMessage: texts.join("\n\n") || last?.info.error?.data?.message,
    };
  };

  return {
    "tool.execute.before": async ({ sessionID, callID }, { args }) => {
      calls.set(sessionID, { ...calls.get(sessionID), [callID]: args });
    },
    event: async ({ event }) => {
      const { id, sessionID, requestID, reply, status, tool, info } = event.properties;
      switch (event.type) {
        case "permission.asked":
        case "question.asked":
          if (event.type === "permission.asked") permissions.set(id, { sessionID });
          requests.set(sessionID, [...(requests.get(sessionID) ?? []), id]);
          return offer(id, event, { arguments: calls.get(sessionID)?.[tool?.callID] });
        case "permission.replied":
          permissions.get(requestID)?.denial?.reject(new Error("it was answered at the desk"));
          permissions.delete(requestID);
          end(requestID, reply === "reject" ? "denied" : "allowed");
          // After a Deny at the desk opencode drops the others, which nobody has answered.
          return reply === "reject" ? dropPermissions(sessionID) : sendDenials(sessionID);
        case "question.replied":
        case "question.rejected":
          return end(requestID, "answered");
        case "session.idle":
          // An interrupted turn drops its requests without an event.
          for (const request of requests.get(sessionID) ?? []) end(request, "continued");
          dropPermissions(sessionID);
          requests.delete(sessionID);
          calls.delete(sessionID);
          return offer(sessionID, event, describeIdle(sessionID));
        case "session.status":
          return status.type === "idle" ? undefined : end(sessionID, "continued");
        case "session.deleted":
          return end(info.id, "gone");
      }
    },
  };
};
