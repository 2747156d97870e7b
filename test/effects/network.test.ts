import { expect, test } from "vitest";
import { decide } from "../../src/engine";
import { toCall } from "../../src/hosts/tools";
import { CWD, policyFrom, world } from "../support";

const policy = policyFrom({
  extends: "balanced",
  permission: { network_read: { "docs.example": "allow" }, network: { "bad.example": "deny" } },
});
const verdictOn = (tool, input) => decide(toCall(tool, input, { cwd: CWD }), policy, world).verdict;

test.each([
  ["WebFetch", { url: "https://docs.example/a" }, "allow"],
  ["WebFetch", { url: "http://127.0.0.1:3000/" }, "allow"],
  ["WebFetch", { url: "https://other.example/docs.example" }, "ask"],
  ["WebFetch", { url: "https://docs.example@other.example/" }, "ask"],
  ["WebFetch", { url: "https://docs.example\\@other.example/" }, "ask"],
  ["WebFetch", { url: " https:BAD.example./" }, "deny"],
  ["WebFetch", { url: "" }, "ask"],
  ["WebFetch", {}, "ask"],
  ["Fetch", { urls: ["https://docs.example/", "https://bad.example/"] }, "deny"],
  ["web_fetch", { prompt: "Sum up https://docs.example/a and https://other.example/b." }, "ask"],
  ["web_fetch", { prompt: "Sum up the news" }, "ask"],
])("%s %j is %s", (tool, input, verdict) => {
  expect(verdictOn(tool, input)).toBe(verdict);
});
