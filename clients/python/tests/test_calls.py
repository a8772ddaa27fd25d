import base64
import os
from pathlib import Path
from unittest import mock

from rig import AGENT_KEY, OPERATOR_KEY, PATIENCE, ServerCase, free_port

import askbridge
import turn_mcp_client as turn

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)


class TurnCalls(ServerCase):
    def test_wait_takes_its_settings_from_turns_variables_and_returns_the_trimmed_reply(self) -> None:
        env = {"TURN_MCP_URL": self.server.url + "/", "TURN_MCP_API_KEY": OPERATOR_KEY + "\n"}
        env["http_proxy"] = f"http://127.0.0.1:{free_port()}"
        with mock.patch.dict(os.environ, env, clear=True):
            reply, wait = self.begin(turn.TurnMcpClient().wait, " Done. ", "Next?", ["a", " a", "b"], "Ada")
        self.assertEqual([wait[name] for name in ("context", "question", "agentName")], ["Done.", "Next?", "Ada"])
        self.assertEqual(wait["options"], ["a", "b"])
        self.assertRegex(wait["sessionId"], r"^py-[0-9a-f]{12}$")
        self.assertEqual(wait["expiresAt"] - wait["createdAt"], 600_000)
        self.server.respond(wait, " 继续 🚀\n")
        self.assertEqual(reply.result(PATIENCE), "继续 🚀")

    def test_a_note_beside_a_choice_is_kept(self) -> None:
        reply, wait = self.begin(self.client.wait, "Pick", options=["a", "b"], timeout_seconds=0)
        self.assertEqual(wait["expiresAt"], 0)
        self.server.respond(wait, "but slowly", options=["b"])
        self.assertEqual(reply.result(PATIENCE), "b\n\nbut slowly")

    def test_no_answer_raises(self) -> None:
        with self.assertRaises(turn.TurnMcpTimeout):
            self.client.wait("Anyone?", timeout_seconds=1)
        reply, wait = self.begin(self.client.wait, "Anyone?")
        self.server.api(f"/api/waits/{wait['id']}/cancel", {})
        self.assertIsInstance(reply.exception(PATIENCE), turn.TurnMcpCanceled)
        self.assertEqual(reply.exception().wait_id, wait["id"])

    def test_failures_are_the_base_error_and_never_quote_the_key(self) -> None:
        url, closed = self.server.url, f"127.0.0.1:{free_port()}"
        for address, key, context, expected in [
            (url, "wrong-secret", "Go?", "^unauthorized$"),
            (url, "wrong\r\nsecret", "Go?", "control character"),
            (url, AGENT_KEY, " ", "must not be blank"),
            (url + "/elsewhere", AGENT_KEY, "Go?", "^HTTP 404$"),
            (f"http://{closed}", "secret", "Go?", f"cannot reach askbridge at {closed}"),
            (f"http://me:secret@{closed}", "secret", "Go?", "must look like"),
            (closed, "secret", "Go?", "must look like"),
        ]:
            with self.subTest(expected):
                with self.assertRaisesRegex(turn.TurnMcpError, expected) as raised:
                    turn.TurnMcpClient(address, key, connect_seconds=0).wait(context)
                self.assertNotIn("secret", str(raised.exception))


class OwnCalls(ServerCase):
    def test_ask_sends_every_field_and_collects_the_answer(self) -> None:
        fields = {"context": "c", "options": ["a", "b"], "multiple": True, "header": "h", "placeholder": "p"}
        outcome, wait = self.begin(self.client.ask, "Regions?", recommended="b", project="shop", **fields)
        expected = {**fields, "recommended": ["b"], "project": "shop"}
        self.assertEqual({name: wait[name] for name in expected}, expected)
        self.server.respond(wait, options=["b", "a"])
        answer = outcome.result(PATIENCE)
        self.assertEqual((answer.wait_id, answer.selected, answer.approved), (wait["id"], ("a", "b"), None))
        self.assertIn("collectedAt", self.server.history("Regions")[0])

    def test_only_yes_approves(self) -> None:
        for text, approved in [("YES", True), ("no", False), ("yes but not on production", False)]:
            with self.subTest(text):
                outcome, wait = self.begin(self.client.ask, "Drop it?", yes_no=True)
                self.server.respond(wait, text)
                answer = outcome.result(PATIENCE)
                self.assertEqual((answer.approved, bool(answer)), (approved, approved))

    def test_images_come_as_bytes(self) -> None:
        outcome, wait = self.begin(self.client.ask, "Show me")
        form = b'--x\r\nContent-Disposition: form-data; name="images"; filename="a.png"\r\n\r\n%b\r\n--x--\r\n' % PNG
        headers = {"Authorization": f"Bearer {OPERATOR_KEY}", "Content-Type": "multipart/form-data; boundary=x"}
        self.server.send(f"/api/waits/{wait['id']}/respond", form, headers)
        self.assertEqual(outcome.result(PATIENCE).images, (askbridge.Image("a.png", "image/png", PNG),))

    def test_a_file_comes_with_its_text_and_its_bytes(self) -> None:
        outcome, wait = self.begin(self.client.ask, "Send the log")
        form = b'--x\r\nContent-Disposition: form-data; name="attachments"; filename="a.log"\r\n\r\npanic\r\n--x--\r\n'
        headers = {"Authorization": f"Bearer {OPERATOR_KEY}", "Content-Type": "multipart/form-data; boundary=x"}
        self.server.send(f"/api/waits/{wait['id']}/respond", form, headers)
        (file,) = outcome.result(PATIENCE).files
        self.assertEqual((file.name, file.size, file.text, file.read()), ("a.log", 5, "panic", b"panic"))
        self.assertNotIn(AGENT_KEY, repr(file))

    def test_a_file_that_cannot_go_fails_the_call_by_name(self) -> None:
        huge = Path(self.server.home, "huge.bin")
        with huge.open("wb") as file:
            file.truncate(200 << 20)
        for attachments, expected in [
            ("missing.log", "cannot attach .*missing.log"),
            ([self.server.home], "not a regular file"),
            ([("empty.txt", b"")], "empty.txt"),
            ([huge], "huge.bin.*50 MiB"),
            ([("a", b"a")] * 10 + [huge], "huge.bin.*10"),
        ]:
            with self.subTest(expected), self.assertRaisesRegex(askbridge.Error, expected):
                self.client.ask("See?", attachments=attachments)
        with self.assertRaisesRegex(askbridge.Refused, "unauthorized"):
            askbridge.Client(self.server.url, "wrong").notify("See", attachments=[huge])
        self.assertEqual(self.server.api("/api/waits")["count"], 0)

    def test_a_key_in_use_for_another_question_is_refused(self) -> None:
        self.begin(self.client.ask, "Deploy?", key="build-1")
        with self.assertRaisesRegex(askbridge.Refused, "key-in-use") as raised:
            self.client.ask("Roll back?", key="build-1")
        self.assertEqual(raised.exception.status, 409)

    async def test_notify_opens_no_wait(self) -> None:
        self.assertNotEqual(self.client.notify("Built", title="CI"), await self.client.async_notify("Shipped"))
        self.assertEqual(self.server.api("/api/events?type=notification")["total"], 2)
        self.assertEqual(self.server.api("/api/waits")["count"], 0)
