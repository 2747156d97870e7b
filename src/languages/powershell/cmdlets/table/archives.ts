import type { Use } from "../../../../model/use";
import { derived, type Value } from "../../../../model/value";
import { HERE, reads, writes } from "../../../../programs/uses";
import { ANY_OBJECT } from "../../data";
import { rewrite } from "../../evaluate/text";
import { several } from "../../stream";
import type { Invocation } from "../invocation";
import { baseName, extensionOf, withoutExtension } from "../path-text";
import type { CmdletRow } from "../row";

const PARAMETERS = "Path, LiteralPath PSPath, DestinationPath";
const destinations = (call: Invocation): Value[] => call.paths("DestinationPath", { keepsPatterns: true });

function compresses(call: Invocation): Use[] {
  const walk = { followsLinks: true };
  const archives = destinations(call).map((path) =>
    extensionOf(path.text) ? path : derived(path, `${path.text}.zip`),
  );
  return [
    ...call.paths().flatMap((path): Use[] => [...reads(path, walk), { kind: "pack", path, walk }]),
    ...archives.flatMap((path) => [...(call.has("Update") ? reads(path) : []), ...writes(path)]),
  ];
}

function expands(call: Invocation): Use[] {
  const archives = call.paths();
  const named = archives.map((path) =>
    derived(
      path,
      rewrite(call.shell, path.text, "stem", (each) => withoutExtension(baseName(each))),
    ),
  );
  const folders = call.has("DestinationPath") ? destinations(call) : [HERE, ...named];
  return [
    ...archives.flatMap((path) => reads(path)),
    ...folders.flatMap((path): Use[] => [
      ...writes(path).map((use) => ({ ...use, makesFolder: true })),
      { kind: "unpack", path, renames: true },
    ]),
  ];
}

export const ARCHIVE_CMDLETS: readonly CmdletRow[] = [
  {
    names: "Compress-Archive",
    parameters: `${PARAMETERS}, CompressionLevel`,
    switches: "Update, Force, PassThru",
    positional: "Path DestinationPath",
    piped: "Path",
    class: "edit",
    uses: compresses,
    output: () => several(ANY_OBJECT),
    examples: { "Compress-Archive src out": ["edit", "read src", "read src/**", "write out.zip"] },
  },
  {
    names: "Expand-Archive",
    parameters: PARAMETERS,
    switches: "Force, PassThru",
    positional: "Path DestinationPath",
    piped: "Path",
    class: "edit",
    uses: expands,
    output: () => several(ANY_OBJECT),
    examples: { "Expand-Archive a.zip out": ["edit", "read a.zip", "write out"] },
  },
];
