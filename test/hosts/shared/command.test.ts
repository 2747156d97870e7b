import { expect, test } from "vitest";
import {
  forPowerShell,
  forPowerShellWithoutOperator,
  forShell,
  OR_BLOCK,
  readHookCommand,
} from "../../../src/hosts/shared/install/command";

const program = ["/opt/node 20/bin/node", "/home/o'neil/$x & `y`!/bin/pdp.js"];

test.each([forShell, forPowerShell, forPowerShellWithoutOperator, (argv) => forShell(argv) + OR_BLOCK])(
  "a written command reads back",
  (write) => {
    expect(readHookCommand(write([...program, "hook", "--grant"]))).toEqual({
      program,
      arguments: ["hook", "--grant"],
    });
  },
);

test.each(["pdp hook", "/usr/local/bin/pdp hook --observe", 'node "$HOME/pdp/bin/pdp.js" hook'])(
  "%s is pdp's",
  (line) => {
    expect(readHookCommand(line)).toBeDefined();
  },
);

test.each(["echo pdp hook", "notify && pdp hook", "pdp hook | tee log", "my-pdp hook", "pdp check", "${", ""])(
  "%j is not",
  (line) => expect(readHookCommand(line)).toBeUndefined(),
);
