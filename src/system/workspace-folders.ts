import { parse } from "jsonc-parser";
import type { HostFolders } from "../hosts/host";
import type { World } from "../model/world";
import { absolute } from "../paths/root";
import { expandHome, join, portable } from "../paths/spelling";
import { asObject, asStrings } from "../util/json";
import type { Caller } from "./caller";
import { joinNative, userFolder } from "./locations";

/** The folders that the user has added to a host's workspace in its settings, which self-protection covers. */
export function workspaceFolders(host: HostFolders, project: string, caller: Caller, world: World): string[] {
  if (!host.workspaceSetting) return [];
  const { files, section, key } = host.workspaceSetting;
  const folders = [userFolder(host, caller), joinNative(project, host.project)];
  return folders.flatMap((folder) =>
    files.flatMap((name) => {
      const file = absolute(joinNative(folder, name), world);
      const text = world.entry(file) && world.read(file);
      const named = text?.includes(key) ? asStrings(asObject(asObject(parse(text))[section])[key]) : [];
      return named.map((path) =>
        join(absolute(project, world), portable(expandHome(path, caller.home), world.platform)),
      );
    }),
  );
}
