import type { RuleSyntax } from "../host";

const TOOL_RULE = /^(?:Bash|Read|Edit|Write|WebFetch|Skill|Agent|Task)\((.*)\)$/s;

export const ruleSyntax: RuleSyntax = {
  isOwnKey: (key) => /^(?:allow|ask|deny)$|\(/.test(key),
  translate(pattern, surface) {
    const inner = TOOL_RULE.exec(pattern)?.[1] ?? pattern;
    if (surface === "webfetch" && inner.startsWith("domain:")) return `https://${inner.slice("domain:".length)}/*`;
    if (surface === "mcp" && inner.startsWith("mcp__")) {
      const [server, ...tool] = inner.slice("mcp__".length).split("__");
      return server === "*" ? "*" : `${server}:${tool.join("__") || "*"}`;
    }
    return inner === pattern ? undefined : inner.replace(/:\*$/, " *");
  },
  prefixMark: ":*",
};
