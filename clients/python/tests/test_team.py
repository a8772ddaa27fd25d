from rig import PATIENCE, ServerCase

import askbridge


class Team(ServerCase):
    def test_a_member_lists_their_own_waits_and_hands_one_over(self) -> None:
        ann, bob = (
            askbridge.Client(self.server.url, self.server.api("/api/people", {"name": name})["welcome"]["key"])
            for name in ("ann", "bob")
        )
        channel = {"type": "webhook", "format": "slack", "person": "bob", "after": "1h", "url": self.server.url}
        self.server.api("/api/channels", {"name": "bob", "keys": channel})
        answer, wait = self.begin(ann.ask, "Whose?", project="shop")
        self.assertEqual(bob.waits(), [])
        with self.assertRaises(askbridge.Refused) as refusal:
            bob.hand_over(wait["id"], "ann")
        self.assertEqual(refusal.exception.status, 404)
        ann.hand_over(wait["id"], "bob")
        self.assertEqual(bob.waits(), [askbridge.OpenWait(wait["id"], "Whose?", "shop", "ann", ("bob",))])
        self.server.respond(wait, "Ours")
        self.assertEqual(answer.result(PATIENCE).text, "Ours")
