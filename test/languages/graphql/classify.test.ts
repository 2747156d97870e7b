import { expect, test } from "vitest";
import { graphqlClasses } from "../../../src/languages/graphql/classify";
import { ANY, value } from "../../../src/model/value";

const classes = (text, options?) =>
  graphqlClasses(value(text.replaceAll("…", ANY)), options)
    .map((one) => one.class + (one.uncertain ? "?" : ""))
    .join(" ");

test.each([
  ["{ viewer { login } }", "query"],
  ["query mutation($a: In = {b: 1}) { deleteLog { id } }", "query"],
  ['# mutation { deleteX }\nquery { search(q: "} mutation { deleteX }") { id } }', "query"],
  ['query { a(b: """ \\""" } mutation { c """) }', "query"],
  ["fragment F on User { id } query { viewer { ...F } }", "query"],
  ["mutation { addComment(input: {delete: true}) { deleteUrl } }", "change"],
  ["mutation { deleteIt: addStar { id } }", "change"],
  ["mutation { removeLabelsFromLabelable { id } }", "change"],
  ["query A { a } mutation B { b }", "change"],
  ["# note\rmutation { a }", "change"],
  ["mutation { look: deleteIssue(id: 1) { id } }", "destroy"],
  ["mutation { a { id } productDelete { id } }", "destroy"],
  ["mutation { ... on Mutation { delete_users { id } } }", "destroy"],
  ["mutation { ...F } fragment F on Mutation { purgeCache }", "destroy"],
  ["", "change"],
  ["query { a", "change"],
  ['query { a(b: ") }', "change"],
  ["other { a }", "change"],
  ["…", "destroy? change"],
  ['query { a(b: "…") }', "destroy? change"],
])("%s is %s", (text, expected) => expect(classes(text)).toBe(expected));

test("unknown text cannot turn a query into a mutation when the request names no operation", () => {
  expect(classes('query { a(b: "…") }', { namesOperation: false })).toBe("query");
  expect(classes("… { a }", { namesOperation: false })).toBe("destroy? change");
});
