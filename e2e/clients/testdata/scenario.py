"""The Python side of the scenario in scenario_test.go."""

import askbridge

people = askbridge.Client(connect_seconds=60)
answer = people.ask(
    "Before the release",
    questions=[
        {"question": "Which store?", "options": [{"label": "Redis", "description": "Shared"}, "File"]},
        {"question": "Which checks?", "options": ["Lint", "Test", "Fuzz"], "multiple": True},
        {"question": "What name?"},
    ],
    attachments=["build.log", ('计划 "b" 100%.txt', b"the plan")],
)
for file in answer.files:
    file.save(f"got-{file.name}")
answers = "; ".join(f"{item.answer} [{' '.join(item.selected)}]" for item in answer.answers)
people.notify(f"{answers} at {round(answer.answered_at.timestamp() * 1000)}", attachments=["build.log"])
