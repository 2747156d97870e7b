import { describe, expect, test } from "vitest";
import { decide } from "../../src/engine";
import { toCall } from "../../src/hosts/tools";
import { addRules } from "../../src/policy/load/edit";
import { allRows } from "../../src/programs/table/families";
import { lint } from "../../src/workflows/lint";
import { offersFor } from "../../src/workflows/offers";
import { alwaysNeedsApproval } from "../../src/workflows/offers/commands";
import { CWD, policyFrom, worldWith } from "../support";

const world = worldWith({ files: ["work/lib/.git/HEAD", "work/lib/src/a.ts", "Documents/tax.txt", "app/key.pem"] });
const BALANCED = { extends: "balanced" };

function decided(given, source = BALANCED) {
  const call =
    typeof given === "string" ? toCall("bash", { command: given }, { cwd: CWD }) : toCall(...given, { cwd: CWD });
  const policy = policyFrom(source);
  return { call, policy, world, verdict: decide(call, policy, world) };
}
const offered = (given, duration, source) =>
  offersFor(decided(given, source), duration).map(({ surface, pattern }) => `${surface} ${pattern}`);

test.each([
  ["pnpm install --frozen-lockfile", "bash pnpm @install"],
  ["pnpm add left-pad", "bash pnpm add left-pad"],
  ["gh pr create --title 'Fix it'", "bash gh pr @change"],
  ["git push origin topic", "bash git push @change"],
  ["npm publish", "bash npm publish @publish"],
  ["tickets sync --all", "bash tickets sync @execute"],
  ["ruby tools/gen.rb 1", "bash ruby tools/gen.rb @execute"],
  ["curl -s https://docs.rs/serde", "network_read docs.rs"],
  [["WebFetch", { url: "https://docs.rs/serde" }], "network_read docs.rs"],
  ["cat ~/work/lib/src/a.ts", "external_directory_read ~/work/lib/*"],
  ["cat ~/Documents/tax.txt", "external_directory_read ~/Documents/tax.txt"],
  ["cat key.pem", "path_read key.pem"],
  [["mcp__docs__find", {}], "mcp docs:find"],
])("the lasting offer for %j is %s", (call, offer) => {
  expect(offered(call, "lasting")).toEqual([offer]);
});

test.each(
  [
    "terraform destroy",
    "gh auth token",
    "sudo make",
    "ruby -e 'puts 1'",
    "tickets destroy 12",
    "echo a >> ~/.bashrc",
    "curl http://169.254.169.254/latest",
    ["mcp__db__drop_table", {}],
  ].map((call) => [call]),
)("%j is offered for the session only", (call) => {
  expect(offered(call, "lasting")).toEqual([]);
  expect(offered(call, "session")).not.toEqual([]);
});

test.each([
  'curl "$URL"',
  "ruby -e 'require \"x\"\nX.go'",
  "ruby - <<'EOF'\nX.go\nEOF",
  'cat "$X"',
  "pdp trust",
  "echo {0..10000}",
  "cat README.md",
  "grep -r x api",
])("nothing is offered for %j, rather than a blanket rule", (command) => {
  expect([...offered(command, "lasting"), ...offered(command, "session")]).toEqual([]);
});

test("an offer is narrowed where it would lift a rule that the user wrote", () => {
  const withRules = (permission) => ({ ...BALANCED, permission });
  expect(offered("git push origin topic", "lasting", withRules({ bash: { "git push * main": "ask" } }))).toEqual([
    "bash git push origin topic",
  ]);
  const guarded = withRules({ external_directory: { "~/work/lib/private/*": "deny" } });
  expect(offered("cat ~/work/lib/src/a.ts", "lasting", guarded)).toEqual(["external_directory_read ~/work/lib/src/*"]);
});

test.each([
  ["tools/gen.rb --wipe *", "ruby tools/gen.rb", "ruby tools/gen.rb --wipe"],
  ["tools/gen prod *", "./tools/gen -v", "./tools/gen prod"],
  ["tools/*", "node --test", "node --test tools/wipe.js"],
  ["gcloud projects create *", "gcloud beta projects update a", "gcloud beta projects create a"],
  ["pip install *", "pip3 download", "pip3 install a"],
])("with a deny on %s, no offer for %s lets %s pass", (pattern, asked, denied) => {
  const text = JSON.stringify({ permission: { "*": "allow", bash: { "*": "ask", [pattern]: "deny" } } });
  const one = decided(asked, text);
  expect(one.verdict.verdict).toBe("ask");
  const followed = addRules(text, offersFor(one, "session"));
  expect([asked, denied].map((line) => decided(line, followed).verdict.verdict)).toEqual(["allow", "deny"]);
});

test("nothing is offered that a stricter layer would overrule", () => {
  const one = decided("tickets sync", { permission: { "*": "ask" } });
  const system = policyFrom({ permission: { bash: { "tickets *": "ask" } } }).layers[0];
  const policy = { ...one.policy, layers: [...one.policy.layers, { ...system, holds: "rules" }] };
  expect(offersFor({ ...one, policy, verdict: decide(one.call, policy, world) }, "lasting")).toEqual([]);
});

describe("for every example of the program table, following the lasting offer", () => {
  const linesOf = ({ examples, classExamples }) => Object.keys({ ...examples, ...classExamples });
  const text = JSON.stringify(BALANCED);

  test.each(allRows().map((row) => [row.names[0], linesOf(row)]))(
    "%s: allows it, passes lint, and lifts no worse class",
    (_, lines) => {
      const all = lines.map((line) => decided(line));
      const classesOf = ({ verdict }) =>
        verdict.findings
          .filter((one) => one.verdict !== "allow" && (one.cause === "rule" || one.consequence?.uncertain))
          .map((one) => one.consequence?.class);
      for (const [index, one] of all.entries()) {
        const rules = one.verdict.verdict === "ask" ? offersFor(one, "lasting") : [];
        if (rules.length === 0) continue;
        const policy = policyFrom(addRules(text, rules));
        const said = `${lines[index]} with ${rules.map(({ pattern }) => pattern)}`;
        expect(decide(one.call, policy, world).verdict, said).toBe("allow");
        expect(
          lint([policy]).problems.map(({ code }) => code),
          said,
        ).toEqual([]);
        const offeredFor = classesOf(one);
        expect(
          offeredFor.filter((name) => name && alwaysNeedsApproval(name)),
          said,
        ).toEqual([]);
        for (const other of all) {
          if (other.verdict.verdict === "allow" || decide(other.call, policy, world).verdict !== "allow") continue;
          expect(other.verdict.verdict, said).toBe("ask");
          expect(offeredFor, `${said} lifts ${other.call.input.command}`).toEqual(
            expect.arrayContaining(classesOf(other).filter(Boolean)),
          );
        }
      }
    },
  );
});
