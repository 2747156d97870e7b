import { expect, test } from "vitest";
import { verdictMessage } from "../src/report/message";
import { bash, HOME } from "./support";

/**
 * One test for each line of `table`: a verdict, then a command. `stop` is ask or deny. So that a table can be a
 * template literal, `⏎` stands for a newline, `§` for a dollar and `´` for a backtick. `shells` defaults to bash.
 */
export function verdicts(table, policy, world, shells) {
  for (const line of table.trim().split("\n").filter(Boolean)) {
    const [, expected, command] = /^\s*(\w+)\s+(.*)$/.exec(line);
    test(`${expected} ${command}`, () => {
      const verdict = bash(
        command.replaceAll("⏎", "\n").replaceAll("§", "$").replaceAll("´", "`"),
        policy,
        world,
        shells,
      );
      expect(expected === "stop" ? ["ask", "deny"] : [expected], verdictMessage(verdict, HOME)).toContain(
        verdict.verdict,
      );
      expect(verdict.deciding?.subject ?? "").not.toContain("could not be analysed");
    });
  }
}
