import { expect, test } from "vitest";
import { pack, unpack } from "../../src/hook/packed-policy";
import { parsePolicyFile } from "../../src/policy/load/parse";
import { PRESETS } from "../../src/system/presets";

test.each([...PRESETS.keys()])("%s comes out of its packing as it was parsed", (name) => {
  const parsed = parsePolicyFile(PRESETS.get(name), `preset:${name}`);
  const unpacked = unpack(pack(parsed));
  const permission = unpacked.permission.map(({ surface, plain, source, rules }) => ({
    surface,
    plain,
    source,
    rules: rules.map(({ surface, pattern, action, reason, source }) => ({ surface, pattern, action, reason, source })),
  }));
  expect({ ...unpacked, permission }).toStrictEqual({ ...parsed, text: "" });
});

test("what packing would lose is refused", () => {
  const parsed = parsePolicyFile('{"agents": {"a": {"permission": "deny"}}}', "preset:a");
  expect(() => pack(parsed)).toThrow(/cannot be packed/);
});
