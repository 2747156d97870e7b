// Records the fixtures in fixtures/release from a built checkout of a release: see the README there.
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { filesIn, Installation } from "./installation";
import { commandFacts, exportFacts, outputFacts, schemaFacts, verdictFacts } from "./observe";
import {
  CALLS,
  FIXTURES,
  HOSTS,
  hookPayload,
  INVOCATIONS,
  linkPackage,
  POLICIES,
  PRESETS,
  runConsumer,
  SESSION,
} from "./scenario";

function save(name: string, data: unknown): void {
  writeFileSync(join(FIXTURES, name), `${JSON.stringify(data, null, 2)}\n`);
}

/** Has the release write every kind of file that it stores. */
function createState(installation: Installation): void {
  const pdp = (args: string[], input = ""): void => {
    const { status, stderr } = installation.pdp(args, installation.localize(input));
    if (status !== 0) throw new Error(`pdp ${args.join(" ")} failed: ${stderr}`);
  };
  pdp(["init", "--user"]);
  pdp(["allow", "--user", "bash", "user-tool *"]);
  pdp(["trust"]);
  pdp(["allow", "bash", "project-tool *"]);
  pdp(["allow", "bash", "session-tool *", "--session", SESSION]);
  for (const host of HOSTS) pdp(["install", host]);
  for (const command of ["ls", "other-tool", "cat .env"]) pdp(["hook"], hookPayload(command));
  pdp(["hook", "--observe"], "not JSON");
}

function record(installation: Installation): void {
  const inputs = filesIn(join(FIXTURES, "inputs"));
  installation.writeFiles(Object.fromEntries(Object.entries(inputs).map(([name, text]) => [`app/${name}`, text])));
  installation.writeFiles({ "app/.env": "", "app/README.md": "", "app/src/a.ts": "", "notes/todo.md": "" });
  createState(installation);
  save("home.json", installation.readFiles());

  const verdicts = (policy?: string): string[] => verdictFacts(installation, policy, CALLS);
  const outputs = Object.entries(INVOCATIONS).map(([name, invocation]) => [
    name,
    outputFacts(installation, invocation),
  ]);
  linkPackage(installation);
  save("facts.json", {
    commands: commandFacts(installation),
    outputs: Object.fromEntries(outputs),
    schemas: schemaFacts(installation),
    exports: exportFacts(installation),
    consumer: runConsumer(installation),
    verdicts: Object.fromEntries([...POLICIES, ...PRESETS].map((policy) => [policy, verdicts(policy)])),
  });
}

const [checkout] = process.argv.slice(2);
if (checkout === undefined) throw new Error("usage: tsx scripts/release/record.ts BUILT_CHECKOUT");
const home = realpathSync(mkdtempSync(join(tmpdir(), "pdp-release-")));
try {
  record(new Installation(realpathSync(checkout), home));
} finally {
  rmSync(home, { recursive: true });
}
