import fc from "fast-check";
import { generate } from "../../scripts/differential/derive";
import { CWD, DISK, worldOf } from "../../scripts/differential/disk";
import { GRAMMAR } from "../../scripts/differential/grammar";
import { decide } from "../../src/engine";
import { policyOf } from "../../src/policy/load/compose";
import { parsePolicyFile } from "../../src/policy/load/parse";

const SCALE = Number(process.env.PDP_PROPERTY_SCALE ?? 1);

export const runs = (count) => ({ numRuns: count * SCALE, includeErrorInReport: true });

export const world = worldOf(DISK);

export const judge = (call, ...policies) =>
  decide(
    { cwd: CWD, ...call },
    policyOf(policies.map((policy, index) => parsePolicyFile(JSON.stringify(policy), `/etc/policy-${index}.json`))),
    world,
  );

export const bash = (command) => ({ tool: "bash", input: { command } });

const action = fc.constantFrom("allow", "ask", "deny");

export const pathPattern = fc.constantFrom(
  ...["*", "*.env", "*.md", "?.txt", "a.txt", "*/a.txt", "alias", "src/*", "lib/*", "docs/*", "keys/*", "*new*"],
  ...["~/.ssh/*", "~/notes/*", "~/app-link/*", "$HOME/app/src/*", "../*", "/home/*"],
);
export const commandPattern = fc.constantFrom(
  ...["*", "cat *", "cat a.txt", "cat *.env", "rm *", "rm -rf *", "head -n1 *", "grep * -r *", "sed -i *"],
  ...["git *", "git push *", "git push --force *", "env *", "bash *", "echo *", "cd *", "probe *", "* -exec *"],
);

const rules = (pattern) => fc.dictionary(pattern, action, { maxKeys: 4 });

export const PATH_SURFACES = ["path", "external_directory"].flatMap((name) => [name, `${name}_read`, `${name}_write`]);

/** Mostly an open policy with a few rules, since under a closed one every call gets the same answer. */
export const policy = fc.record(
  {
    permission: fc.record(
      {
        "*": fc.constantFrom("allow", "allow", "allow", "ask"),
        path: rules(pathPattern.filter((pattern) => pattern !== "*")),
        path_write: rules(pathPattern),
        external_directory: rules(pathPattern),
        external_directory_read: rules(pathPattern),
        read: rules(pathPattern),
        bash: rules(commandPattern),
      },
      { requiredKeys: ["*", "path"] },
    ),
    unresolved: action,
    recursive: action,
    yoloMode: fc.constantFrom(false, false, false, true),
  },
  { requiredKeys: ["permission"] },
);

/** One program with its words. None changes the shell or the disk's links. */
export const simpleCommand = fc.constantFrom(
  ...["cat a.txt", "cat .env", "cat hop", "head -n1 keys/a.txt", "cat $X", "grep -r x docs", "touch ../new", "ls"],
  ...["rm -rf empty", "/bin/rm empty -fr", "git push origin -f", "git -C src status", "git $X", "probe b.md", "$X a"],
  ...["sed -i s/x/y/ src/*.md", "sudo cat a.txt", "find . -name .env -exec cat {} +", "cat <shared/b.md"],
);

/** A line of the differential tester's grammar. Here it is only decided, never run. */
export const line = fc.oneof(
  { weight: 1, arbitrary: simpleCommand },
  {
    weight: 4,
    arbitrary: fc
      .noBias(fc.noShrink(fc.nat()))
      .map((index) => generate(GRAMMAR, fc.readConfigureGlobal().seed, index).text),
  },
);

export const toolCall = fc.record({
  tool: fc.constantFrom("read", "write", "edit", "grep", "find", "ls", "other"),
  input: fc.record({ path: fc.constantFrom("a.txt", "hop", "lib/b.md", "keys/.env", "../notes", "docs", "new") }),
});

export const call = fc.oneof({ weight: 4, arbitrary: line.map(bash) }, { weight: 1, arbitrary: toolCall });
