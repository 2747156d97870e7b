import { type Cmdlet, type CmdletRow, entriesIn } from "./row";
import { ARCHIVE_CMDLETS } from "./table/archives";
import { CONTENT_CMDLETS } from "./table/content";
import { ITEM_CMDLETS } from "./table/items";
import { LISTING_CMDLETS } from "./table/listing";
import { LOCATION_CMDLETS } from "./table/locations";
import { NETWORK_CMDLETS } from "./table/network";
import { OBJECT_CMDLETS } from "./table/objects";
import { SESSION_CMDLETS } from "./table/session";
import { SYSTEM_CMDLETS } from "./table/system";

export const allCmdletRows = (): readonly CmdletRow[] => [
  ...CONTENT_CMDLETS,
  ...ITEM_CMDLETS,
  ...LISTING_CMDLETS,
  ...LOCATION_CMDLETS,
  ...ARCHIVE_CMDLETS,
  ...OBJECT_CMDLETS,
  ...SESSION_CMDLETS,
  ...NETWORK_CMDLETS,
  ...SYSTEM_CMDLETS,
];

/** Windows PowerShell 5.1 has these. In PowerShell 7 they are programs. */
const OLDER_ALIASES: ReadonlyMap<string, string> = new Map([
  ["curl", "Invoke-WebRequest"],
  ["wget", "Invoke-WebRequest"],
  ["sc", "Set-Content"],
]);

let byName: ReadonlyMap<string, { readonly cmdlet: Cmdlet; readonly needsWindows: boolean }> | undefined;

function indexRows(): NonNullable<typeof byName> {
  const entries = allCmdletRows().flatMap((row) =>
    entriesIn(row.names).flatMap((names, index) => {
      const cmdlet = { ...row, name: names[0] ?? "" };
      const onWindows = index === 0 ? entriesIn(row.windowsAliases).flat() : [];
      return [...names, ...onWindows].map(
        (name) =>
          [
            name.toLowerCase(),
            { cmdlet, needsWindows: row.isWindowsOnly === true || onWindows.includes(name) },
          ] as const,
      );
    }),
  );
  return new Map(entries);
}

/** The cmdlet with this name or alias. */
export function cmdletNamed(name: string, isWindows: boolean): Cmdlet | undefined {
  byName ??= indexRows();
  const found = byName.get(name.toLowerCase());
  return found && (isWindows || !found.needsWindows) ? found.cmdlet : undefined;
}

export const windowsPowerShellAlias = (name: string): Cmdlet | undefined =>
  cmdletNamed(OLDER_ALIASES.get(name.toLowerCase()) ?? "", true);
