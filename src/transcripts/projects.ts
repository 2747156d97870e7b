import type { Call } from "../model/call";

/** The folder of a call's project, as the recorded machine spelled it. */
export const projectOf = (call: Call): string => call.root ?? call.project ?? call.cwd;

const withSlashes = (folder: string): string => `${folder.replaceAll("\\", "/").replace(/\/$/, "")}/`;

/** Whether the call's project is at or below `wanted`, which is a whole path or just its last names: `app`, `work/app`. */
export function isFromProject(call: Call, wanted: string): boolean {
  const [project, folder] = [withSlashes(projectOf(call)), withSlashes(wanted)];
  return project.startsWith(folder) || (folder[0] !== "/" && project.includes(`/${folder}`));
}
