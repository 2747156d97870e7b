import { expect, test } from "vitest";
import { pack, unpack } from "../../src/hook/packed-policy";
import { parsePolicyFile } from "../../src/policy/parse";
import { PRESETS } from "../../src/system/presets";

test.each([...PRESETS.keys()])("%s comes out of its packing as it was parsed", (name) => {
  const parsed = parsePolicyFile(PRESETS.get(name), `preset:${name}`);
  expect(unpack(pack(parsed))).toStrictEqual({ ...parsed, text: "" });
});

test("what packing would lose is refused", () => {
  const parsed = parsePolicyFile('{"agents": {"a": {"permission": "deny"}}}', "preset:a");
  expect(() => pack(parsed)).toThrow(/cannot be packed/);
});
