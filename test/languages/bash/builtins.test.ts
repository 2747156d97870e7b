import { expect, test } from "vitest";
import { OTHER_NAMES } from "../../../src/languages/bash/builtins";
import { otherBuiltins } from "../../../src/languages/bash/builtins/others";

test("the list of names holds exactly the builtins that are loaded by it", () => {
  expect([...OTHER_NAMES].sort()).toEqual(Object.keys(otherBuiltins()).sort());
});
