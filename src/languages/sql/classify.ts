// The classes of an SQL statement. Only forms that are known to change nothing are a `query`.
import type { Consequence } from "../../model/classes";
import type { SqlDialect } from "./dialects";
import { READS_FILE } from "./files";
import { unknownCalls } from "./functions";
import { bare, outline, type Statement } from "./statements";

const QUERY: Consequence = { class: "query" };
const change = (says: string): Consequence => ({ class: "change", says });
const destroy = (says: string): Consequence => ({ class: "destroy", says });
const CHANGE = change("changes a database");

export const UNREADABLE_SQL: readonly Consequence[] = [
  { ...destroy("deletes data"), uncertain: true },
  change("runs SQL that pdp cannot read"),
];

const SELECTS = /^(?:select|with|values|table|from|\(|summarize|pivot|unpivot|describe|desc|exists)$/;

/** Settings that last for the session and change only how results are found or shown. */
const HARMLESS_SETTING =
  `search_path|schema|names|time zone|time_?zone|datestyle|intervalstyle|application_name|work_mem|jit
  |client_min_messages|(?:statement|lock|idle_in_transaction_session)_timeout|enable_(?:seq|index|indexonly|bitmap)scan
  |enable_(?:hashjoin|mergejoin|nestloop|sort|hashagg)|max_execution_time|nocount|threads|memory_limit|role
  |transaction (?:read only|isolation level)`.replace(/\s+\|/g, "|");

/** Patterns for the outlines of statements, other than selections, that change nothing. */
const READS = [
  /^(?:show|help|use|fetch|close|checksum table|print)\b/,
  /^(?:begin|start transaction)(?: (?:work|transaction|deferred|immediate|read|only|write|isolation|level|serializable|repeatable|committed|,))*$/,
  /^(?:commit|end|rollback|abort)(?: work| transaction)?$/,
  /^(?:savepoint|release|rollback to)(?: savepoint)? \S+$/,
  new RegExp(`^set (?:session |local )?(?:${HARMLESS_SETTING})\\b(?!.*(?:, [^,]* =|\\bwrite\\b))`),
  /^declare \S+ (?:\w+ ){0,3}cursor (?:\w+ hold )?for select\b/,
  /^copy (?:\( (?:select|with|table|values) .*\)|[^()]+(?: \([^()]*\))?) to stdout\b/,
  /^pragma (?:\S+ \. )?(?:table_x?info|table_list|index_(?:list|x?info)|foreign_key_(?:list|check)|(?:integrity|quick)_check|show|storage_info|busy_timeout|foreign_keys)\b/,
  /^pragma (?:\S+ \. )?(?:(?:database|collation|function|module|pragma)_list|compile_options|(?:user|schema|data)_version|application_id|page_(?:size|count)|freelist_count|max_page_count|cache_size|journal_mode|locking_mode|synchronous|encoding|auto_vacuum|wal_autocheckpoint|temp_store|mmap_size|query_only|database_size|show_tables|version)$/,
];

/** Words that start a statement which changes things, wherever they stand: in a `with`, or with no semicolon before them. */
const CHANGING_WORD = /^(?:insert|update|delete|merge|drop|truncate|alter|create|grant|revoke|exec|execute|into)$/;
const SQL_SERVER_VERB =
  /^(?:backup|restore|dbcc|kill|shutdown|deny|disable|enable|reconfigure|checkpoint|writetext|updatetext|send|receive|bulk|set|begin|add|setuser)$/;

function changingWordAt(statement: Statement, at: number, dialect: SqlDialect): boolean {
  const word = bare(statement[at]);
  const before = bare(statement[at - 1]);
  if (dialect === "sqlserver") return CHANGING_WORD.test(word) || (at > 0 && SQL_SERVER_VERB.test(word));
  const isFunction = /^(?:insert|truncate)$/.test(word) && bare(statement[at + 1]) === "(";
  const isLock = word === "update" && /^(?:for|key)$/.test(before);
  const isShown = word === "create" && before === "show";
  return CHANGING_WORD.test(word) && !isFunction && !isLock && !isShown;
}

/** What an `alter` may drop without losing data. */
const DROPS_NO_DATA =
  /\bdrop (?:default|not null|constraint|index|key|check|identity|expression|(?:foreign|primary) key)\b/g;
/** `delete` and `update` where they name an event or a privilege. */
const NAMES_EVENT = /\b(?:on|or|before|after|of|for|key|do) (?:delete|update|truncate|commit drop|commit delete)\b/g;

function updatesEveryRow(text: string): boolean {
  const update = text.search(/\bupdate (?!set\b)/);
  const set = update < 0 ? -1 : text.indexOf(" set ", update);
  if (set < 0) return false;
  // A `where` in a subquery limits nothing.
  let depth = 0;
  const outer = text
    .slice(set)
    .split(" ")
    .filter((word) => {
      depth += word === "(" ? 1 : word === ")" ? -1 : 0;
      return depth <= 0;
    });
  return !/\bwhere\b(?! (?:true|0|0 = 0)$)/.test(outer.join(" "));
}

/** What a statement that changes things would lose, if anything. */
function lossIn(statement: Statement, dialect: SqlDialect): Consequence | undefined {
  const whole = outline(statement);
  if (/^(?:grant|revoke|create (?:or replace )?(?:\w+ )?(?:trigger|function|procedure|policy|rule))\b/.test(whole))
    return undefined;
  const text = whole.replace(NAMES_EVENT, "").replace(DROPS_NO_DATA, "");
  if (/\bdrop\b/.test(text)) return destroy("drops a table or another part of a database");
  if (/\btruncate\b(?! \()|\bdelete\b|^alter .* clear column\b/.test(text)) return destroy("deletes rows");
  if (updatesEveryRow(text)) return destroy("overwrites every row of a table");
  if (
    /^(?:(?:create or )?replace (?:table|database|schema)|insert overwrite|load data overwrite|restore|reset (?:master|binary)|purge)\b/.test(
      text,
    )
  )
    return destroy("overwrites what a database holds");
  // A block or a dynamic statement has its code in strings.
  const runsStrings =
    /^(?:do|exec|execute|prepare|begin|call)\b/.test(text) || /\b(?:dblink_exec|dblink|query_to_xml) \(/.test(text);
  const code =
    runsStrings || (dialect === "sqlserver" && /\bexec/.test(text))
      ? statement.filter(({ kind }) => kind === "string")
      : [];
  return code.some(({ text }) => /\b(?:drop\s+\w|truncate\s+\w|delete\s+from)/i.test(text))
    ? destroy("runs code that deletes data")
    : undefined;
}

const EXPLAIN_OPTION =
  /^(?:[(),=]|verbose|costs|buffers|settings|format|text|json|yaml|xml|tree|query|plan|extended|on|off|true|false)$/;

/** `explain` only plans a change, unless an option such as `analyze` makes it run. */
function explainClasses(statement: Statement, dialect: SqlDialect): Consequence[] {
  const start = statement.findIndex((token) =>
    /^(?:select|with|values|table|insert|update|delete|merge)$/.test(bare(token)),
  );
  const onlyPlans = start > 0 && statement.slice(1, start).every((token) => EXPLAIN_OPTION.test(bare(token)));
  if (onlyPlans && dialect !== "sqlserver") return callClasses(statement.slice(start));
  const options = statement.slice(1, Math.max(start, 1));
  const isPlain =
    start > 0 &&
    options.every(
      (token) => EXPLAIN_OPTION.test(bare(token)) || /^(?:analy[sz]e|timing|summary|wal)$/.test(bare(token)),
    );
  return isPlain
    ? classesOfStatement(statement.slice(start), dialect)
    : [lossIn(statement, dialect) ?? [], CHANGE].flat();
}

function callClasses(statement: Statement): Consequence[] {
  const call = unknownCalls(statement).find(({ name }) => !READS_FILE.test(name));
  return [call ? change(`calls ${call.name}(), which may change data`) : QUERY];
}

const CREDENTIAL_TABLE = /^(?:pg_shadow|pg_authid|pg_user_mappings?|authentication_string|decrypted_secrets)$/;
const ADVANCES_SEQUENCE = /\bnext value for\b|\. nextval\b/;
const RUNS_CODE =
  /^(?:load '|load \S+$|(?:force )?install |copy .* program ')|\b(?:load_extension|edit|sys_exec|sys_eval) \(|\bxp_cmdshell\b/;

export function classesOfStatement(statement: Statement, dialect: SqlDialect): Consequence[] {
  const verb = bare(statement[0]);
  if (statement.some(({ kind }) => kind === "unreadable"))
    return [lossIn(statement, dialect) ?? [], UNREADABLE_SQL].flat();
  const text = outline(statement);
  const reveals: Consequence[] = statement.some(({ kind, text }) => kind !== "string" && CREDENTIAL_TABLE.test(text))
    ? [{ class: "reveal", says: "prints a database's credentials" }]
    : [];
  if (verb === "explain") return [...reveals, ...explainClasses(statement, dialect)];
  const reads = SELECTS.test(verb) || READS.some((pattern) => pattern.test(text));
  const changes =
    !reads || ADVANCES_SEQUENCE.test(text) || statement.some((_, at) => changingWordAt(statement, at, dialect));
  // The parentheses after a pragma's name hold its argument.
  const own = changes ? [CHANGE] : verb === "pragma" ? [QUERY] : callClasses(statement);
  if (own[0] === QUERY) return [...reveals, QUERY];
  const runs: Consequence[] = RUNS_CODE.test(text)
    ? [{ class: "execute", says: "makes a database load or run code" }]
    : [];
  return [...reveals, lossIn(statement, dialect) ?? [], ...own, ...runs].flat();
}
