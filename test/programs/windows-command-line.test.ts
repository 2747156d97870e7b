import { expect, test } from "vitest";
import { splitWindowsCommandLine } from "../../src/programs/grammars/windows-command-line";

test.each([
  ['a  "b c"d ""', ["a", "b cd", ""]],
  ["'a b' C:\\x\\", ["'a", "b'", "C:\\x\\"]],
  ['a\\"b "c\\\\" d', ['a"b', "c\\", "d"]],
  ['"a""b c" "d', ['a"b c', "d"]],
])("%s", (line, words) => expect(splitWindowsCommandLine(line)).toEqual(words));
