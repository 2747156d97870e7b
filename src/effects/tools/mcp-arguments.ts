// The paths and URLs among an MCP tool's arguments. Servers name their fields freely, so the values have to tell.
import type { ToolArgument } from "../../model/effect";
import { LimitExceeded } from "../../model/limits";
import type { Access } from "../../model/path";
import { foreign } from "../../model/value";
import { isObject, type JsonObject } from "../../util/json";

const MOST_VALUES = 50_000;

/** Every value that is no list or object, at any depth, and the keys of the objects. */
export function flattenArguments(input: JsonObject): { values: ToolArgument[]; keys: string[] } {
  const values: ToolArgument[] = [];
  const keys: string[] = [];
  const visit = (data: unknown, name: string): void => {
    if (values.length + keys.length > MOST_VALUES) throw new LimitExceeded("has too many arguments");
    if (Array.isArray(data)) for (const item of data) visit(item, name);
    else if (!isObject(data)) values.push({ name, text: foreign(String(data)) });
    else
      for (const [key, item] of Object.entries(data)) {
        keys.push(foreign(key));
        if (item !== undefined) visit(item, name === "" ? key : `${name}.${key}`);
      }
  };
  visit(input, "");
  return { values, keys };
}

/** Other schemes, such as `notion:`, name a server's own resources and no host. */
const NETWORK_URL =
  /^(?:view-source:|blob:|jdbc:|\w+\+)?((?:https?|wss?):[/\\]|(?:ftps?|sftp|ssh|git|postgres(?:ql)?|mysql|mariadb|rediss?|mongodb(?:\+srv)?|amqps?|grpcs?):\/\/)/i;
const URL_FIELD = /(?:url|uri|href|endpoint)s?$/i;

/** The address that an argument is as a whole. With spaces in it, it is prose unless its field says otherwise. */
export function urlIn({ name, text }: ToolArgument): string | undefined {
  const trimmed = text.trim();
  const isUrlField = URL_FIELD.test(name);
  if (!isUrlField && /\s/.test(trimmed)) return undefined;
  const [prefix, scheme] = NETWORK_URL.exec(trimmed) ?? [];
  if (prefix && scheme) return trimmed.slice(prefix.length - scheme.length);
  if (/^git@[^/]+:/.test(trimmed)) return `ssh://${trimmed.replace(/:.*/s, "")}`;
  // Browsers add a missing scheme.
  return isUrlField && /^(?:https?:|(?:[\w-]+\.)+[\w-]+(?::\d+)?(?:[/?#]|$))/i.test(trimmed) ? trimmed : undefined;
}

const SENDING_FIELD = /^(?:body|data|payload|json|form|form_?data|post_?data|files?)(?:\.|$)/i;
const SENDING_TOOL = /(?:^|[^a-z])(?:post|put|patch|delete|upload|send|submit)(?:[^a-z]|$)/;

/** A call's URLs are written to when it has a body or a method that changes things, or when its name says so. */
export function accessToUrls(tool: string, values: readonly ToolArgument[]): Access {
  const sends = values.some((argument) =>
    /method$/i.test(argument.name)
      ? /^(?:post|put|patch|delete)$/i.test(argument.text.trim())
      : SENDING_FIELD.test(argument.name) && !/^(?:|null|true|false)$/.test(argument.text) && !urlIn(argument),
  );
  return sends || SENDING_TOOL.test(tool.replace(/(?<=[a-z])(?=[A-Z])/g, "_").toLowerCase()) ? "write" : "read";
}

/** A text with spaces that starts and ends as a path does, though the file may not exist yet. */
export const isPathWithSpaces = (text: string): boolean =>
  /^(?:~|\.\.?|[a-z]:)?[/\\][^\s/*].* .*$/i.test(text) &&
  /(?:[/\\]\S*|\w\.\w{1,5})$/.test(text) &&
  !/[,;:] /.test(text);
