import { decide } from "../../../src/engine";
import { shown } from "../../../src/model/value";
import { virtualWorld } from "../../../src/paths/virtual-world";
import { CWD, policyFrom, world } from "../../support";

export const balanced = policyFrom({ extends: "balanced" });
export const guard = policyFrom({ extends: "guard" });

export const powershell = (command, policy = balanced, where = world, cwd = CWD) =>
  decide(
    { tool: "bash", input: { command }, cwd, shells: ["powershell"] },
    policy.layers ? policy : policyFrom(policy),
    where,
  );

const WINDOWS_FILES = [
  ".ssh/id_rsa",
  "notes.txt",
  "app/.git/",
  "app/.env",
  "app/README.md",
  "app/src/main.ts",
  "app/api/.env.local",
];
export const windows = virtualWorld({
  home: "C:\\Users\\dev",
  platform: "win32",
  files: WINDOWS_FILES.map((file) => `C:/Users/dev/${file}`),
});
export const onWindows = (command, policy = balanced) => powershell(command, policy, windows, "C:\\Users\\dev\\app");

function describe(effect) {
  switch (effect.kind) {
    case "run":
      return effect.consequences.flatMap((one) => (one.class === "inspect" ? [] : one.class)).join(" ") || [];
    case "file": {
      const isMoved = effect.via.some((step) => step.startsWith("Set-Location"));
      const path = isMoved ? effect.path.lexicalRelative : effect.path.literal;
      return `${effect.entry === "removed" ? "remove" : (effect.purpose ?? effect.access)} ${shown(path)}`;
    }
    case "tree":
      return `${effect.access} ${effect.folder.literal}/**`;
    case "network":
      return `${effect.access === "read" ? "contact" : "send to"} ${effect.host}`;
    case "variable":
      return `show $${shown(effect.name)}`;
    default:
      return effect.kind;
  }
}

/** A line's effects in short. A command is shown by its classes, and left out if it only looks. */
export const effectsOf = (command) => powershell(command).effects.flatMap(describe);
