import { expect, test } from "vitest";
import { parsePolicyFile } from "../../src/policy/load/parse";
import { PRESETS, presetFile } from "../../src/system/presets";
import { presetText } from "../../src/system/presets/folder";

test.each([...PRESETS])("the preset %s loses nothing on its way through JSON", (name) => {
  expect(presetFile(name)).toEqual(parsePolicyFile(presetText(name), `preset:${name}`));
});
