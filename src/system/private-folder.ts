import { mkdirSync } from "node:fs";
import { PdpError } from "../model/errors";
import { causeOf } from "./files";

export function makePrivateFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new PdpError(`cannot create ${folder}: ${causeOf(error)}`);
  }
}
