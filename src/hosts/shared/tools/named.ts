import { oneOrList, soleString, stringsAt } from "../../fields";
import type { ToolMapper } from "./mapper";

const URL_IN_TEXT = /(?:https?|file):\/\/\S+/gi;
const CLOSING_PUNCTUATION = /[.,;:!?)\]>"'`]{1,4}$/;

const urlsIn = (text: string): string[] =>
  (text.match(URL_IN_TEXT) ?? []).map((url) => url.replace(CLOSING_PUNCTUATION, ""));

const fetchOf = (urls: readonly string[]) => ({ tool: "webfetch", input: { url: oneOrList([...new Set(urls)]) } });

export const fetchUrls: ToolMapper = (input) => fetchOf(stringsAt(input, ["url", "urls"]));

/** For a tool that fetches every URL in its prompt, rather than asking the prompt about one page. */
export const fetchPrompt: ToolMapper = (input) =>
  fetchOf([...stringsAt(input, ["url", "urls"]), ...stringsAt(input, ["prompt"]).flatMap(urlsIn)]);

const named =
  (tool: string, field: string, keys: readonly string[]): ToolMapper =>
  (input) => ({ tool, input: { [field]: soleString(input, [field, ...keys]) } });

export const webSearch: ToolMapper = named("websearch", "query", ["search_term"]);
export const skill: ToolMapper = named("skill", "name", ["skill"]);
export const task: ToolMapper = named("task", "agent", ["subagent_type", "agent_type", "agent_name"]);
