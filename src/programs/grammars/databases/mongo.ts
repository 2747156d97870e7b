// mongosh runs JavaScript. Only chains of known reading methods on `db`, with literal arguments, are a `query`.
import type { Consequence } from "../../../model/classes";
import { hasGap } from "../../../model/value";
import { inlineCode } from "../../uses";
import { asUses, type ScriptReader } from "./input";

const READING =
  `find findOne count countDocuments estimatedDocumentCount distinct aggregate sort limit skip project projection
  hint pretty toArray explain stats getIndexes getCollection getCollectionNames getCollectionInfos getSiblingDB getName version
  serverStatus hostInfo currentOp hello isMaster dataSize status print printjson stringify ObjectId ISODate Date UUID`.split(
    /\s+/,
  );
const CHANGING = `insert insertOne insertMany update updateOne updateMany replaceOne findOneAndUpdate createIndex
  createCollection createUser`.split(/\s+/);
const DELETING =
  /\b(?:drop(?:Database|Index(?:es)?|User|AllUsers)?|delete(?:One|Many)|remove|findOneAndDelete)\b["'\]]*\s*[(:]|\$out\b/;
const GLOBALS = /^(?:db|rs|JSON|true|false|null|new)$/;

const STRING_OR_PATTERN = /"[^"\\\n]*"|'[^'\\\n]*'|(?<=:\s*)\/[\w^$.| -][\w^$.|* -]*\/[im]*/g;
const HARMLESS_IDIOM =
  /^[ \t]*(?:show (?:dbs|databases|collections|tables)|use [\w-]+);?[ \t]*$|\.forEach\(printjson\)|\bdb\.(?:run|admin)Command\((?:\{ ?(?:ping|listDatabases): ?1 ?\}|["']ping["'])\)/gm;

/** The names that the code calls, or undefined when it is more than chains of calls. */
function callsIn(code: string): string[] | undefined {
  const text = code.replace(HARMLESS_IDIOM, " db ").replace(STRING_OR_PATTERN, "0");
  if (/[^\w$\s.,:;(){}[\]-]|[)\]]\s*\(|\]\s*:/.test(text)) return undefined;
  const names = [...text.matchAll(/(\.\s*)?(?<![\w$])([A-Za-z_$][\w$]*)\s*([(:])?/g)];
  const isKnown = names.every(([, dot, name = "", next]) => dot || next || GLOBALS.test(name));
  return isKnown ? names.flatMap(([, , name = "", next]) => (next === "(" ? name : [])) : undefined;
}

function mongoClasses(code: string): Consequence[] {
  const calls = callsIn(code);
  if (DELETING.test(code)) return [{ class: "destroy", says: "deletes what MongoDB holds" }];
  if (!calls?.every((name) => READING.includes(name) || CHANGING.includes(name))) {
    const doubt: Consequence[] = hasGap(code) ? [{ class: "destroy", uncertain: true }] : [];
    return [...doubt, { class: "change", says: "runs database code that pdp cannot read" }, { class: "execute" }];
  }
  const changes = calls.some((name) => CHANGING.includes(name)) || code.includes("$merge");
  return [changes ? { class: "change", says: "changes a database" } : { class: "query" }];
}

export const readMongo: ScriptReader = (_line, code) => {
  const classes = mongoClasses(code.text);
  return [...(classes.some((one) => one.class === "execute") ? inlineCode(code) : []), ...asUses(classes)];
};
