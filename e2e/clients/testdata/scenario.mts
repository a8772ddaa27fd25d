// The TypeScript side of the scenario in scenario_test.go.
import { Client } from "askbridge";

const people = new Client({ connectSeconds: 60 });
const answer = await people.ask({
  question: "Before the release",
  questions: [
    { question: "Which store?", options: [{ label: "Redis", description: "Shared" }, "File"] },
    { question: "Which checks?", options: ["Lint", "Test", "Fuzz"], multiple: true },
    { question: "What name?" },
  ],
  attachments: ["build.log", { name: '计划 "b" 100%.txt', data: "the plan" }],
});
for (const file of answer.files) await file.save(`got-${file.name}`);
const answers = answer.answers.map((item) => `${item.answer} [${item.selected.join(" ")}]`);
await people.notify({ message: `${answers.join("; ")} at ${answer.answeredAt.getTime()}`, attachments: ["build.log"] });
