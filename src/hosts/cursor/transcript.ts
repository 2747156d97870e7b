import { asObject, asString, isObject } from "../../util/json";
import { absoluteFolder } from "../fields";
import { fingerprint, INITIAL_FINGERPRINT } from "../shared/transcript/fingerprints";
import { projectNamedIn, slugOf } from "../shared/transcript/folders";
import { objectsIn, type TranscriptFormat } from "../shared/transcript/format";

const UUID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/;

const squeezed = (slug: string): string => slug.replace(/-+/g, "-").replace(/^-|-$/g, "").toLowerCase();

/**
 * Cursor stores no ids, so a call is known by all that came before it in the conversation: a longer copy of a
 * transcript repeats its calls, while the same command given twice is two calls.
 */
export const transcriptFormat: TranscriptFormat = {
  sessionsFolder: "projects",
  recognises: (record) =>
    (record.role === "assistant" || record.role === "user") && record.type !== record.role && isObject(record.message),

  open({ names }, sink) {
    const name = names.at(-1)?.replace(/\.\w+$/, "") ?? "";
    const store = names.lastIndexOf("agent-transcripts");
    const session = store < 0 ? UUID.exec(name)?.[0] : name;
    const slug = store > 0 ? squeezed(names[store - 1] ?? "") : undefined;
    let history = INITIAL_FINGERPRINT;
    let project: string | undefined;
    let firstWorkdir: string | undefined;

    return (record) => {
      history = fingerprint(JSON.stringify(record), history);
      if (record.role !== "assistant") return;
      objectsIn(asObject(record.message).content).forEach(({ type, id, name: tool, input }, index) => {
        if (type !== "tool_use") return;
        if (slug) project ??= projectNamedIn(input, (folder) => squeezed(slugOf(folder)) === slug);
        firstWorkdir ??= absoluteFolder(asObject(input).working_directory);
        const cwd = project ?? (slug ? undefined : firstWorkdir);
        sink.addCall({ tool, input, cwd, session, id: asString(id) ?? `${history.join(":")}:${index}` });
      });
    };
  },
};
