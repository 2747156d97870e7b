import type { Policy } from "../../model/policy";
import { displayPath } from "../../report/message";
import { type Colors, colorsFor } from "../../report/terminal";
import { type Scopes, scopeLayers } from "../../system/discovery";
import { thisProcess } from "../../system/this-process";

/** A file's name from the current folder, so that a terminal or an editor can open it. */
export const fileName = (file: string): string =>
  displayPath(file, { lexical: process.cwd(), canonical: process.cwd() }, thisProcess().home);

/** Reviewing a project's policy runs nothing, so it is read as it will act once it is trusted. */
export const asTrusted = ({ project, local, ...others }: Scopes): Policy => ({
  layers: scopeLayers({
    ...others,
    project: project && { ...project, trust: "trusted" },
    local: local && { ...local, trust: "trusted" },
  }),
  protectedPaths: [],
});

export function print(json: boolean | undefined, data: () => object, text: (colors: Colors) => string): void {
  process.stdout.write(`${json ? JSON.stringify(data()) : text(colorsFor(process.stdout))}\n`);
}
