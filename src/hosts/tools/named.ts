import { oneOrList, soleString, stringsAt } from "../fields";
import type { Reader, Readers } from "./reader";

const URL_IN_TEXT = /(?:https?|file):\/\/\S+/gi;
const CLOSING_PUNCTUATION = /[.,;:!?)\]>"'`]{1,4}$/;

const urlsIn = (text: string): string[] =>
  (text.match(URL_IN_TEXT) ?? []).map((url) => url.replace(CLOSING_PUNCTUATION, ""));

const fetchOf = (urls: readonly string[]) => ({ tool: "webfetch", input: { url: oneOrList([...new Set(urls)]) } });

const fetchUrls: Reader = (input) => fetchOf(stringsAt(input, ["url", "urls"]));

/** Gemini fetches every URL in its prompt. For other hosts the prompt is only a question about the page. */
const fetchPrompt: Reader = (input) =>
  fetchOf([...stringsAt(input, ["url", "urls"]), ...stringsAt(input, ["prompt"]).flatMap(urlsIn)]);

const named =
  (tool: string, field: string, keys: readonly string[]): Reader =>
  (input) => ({ tool, input: { [field]: soleString(input, [field, ...keys]) } });

/** Tools that are judged by a URL or a name. */
export const NAMED_TOOLS: Readers = {
  "webfetch WebFetch Fetch": fetchUrls,
  web_fetch: fetchPrompt,
  "websearch WebSearch web_search web_search_call google_web_search": named("websearch", "query", ["search_term"]),
  "skill Skill activate_skill": named("skill", "name", ["skill"]),
  "task Task Agent invoke_agent spawn_agent": named("task", "agent", ["subagent_type", "agent_type", "agent_name"]),
};
