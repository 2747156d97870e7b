import type { Consequence } from "../../model/classes";
import { ANY, hasGap } from "../../model/value";

const wordsIn = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

/** A command with subcommands is listed as `command|subcommand`, which is how Redis names them. */
const READS =
  wordsIn(`auth bitcount bitfield_ro bitpos command dbsize discard dump echo exec exists exit expiretime geodist
  geohash geopos georadius_ro georadiusbymember_ro geosearch get getbit getrange hello help hexists hget hgetall hkeys hlen
  hmget hpttl hrandfield hscan hstrlen httl hvals info keys lastsave lcs lindex llen lolwut lpos lrange mget monitor multi
  pexpiretime pfcount ping psubscribe pttl pubsub quit randomkey readonly role scan scard sdiff select sinter sintercard
  sismember smembers smismember sort_ro srandmember sscan ssubscribe strlen subscribe substr sunion time ttl type unwatch
  watch xinfo xlen xpending xrange xread xrevrange zcard zcount zdiff zinter zintercard zlexcount zmscore zrandmember zrange
  zrangebylex zrangebyscore zrank zrevrange zrevrangebylex zrevrangebyscore zrevrank zscan zscore zunion object
  eval_ro evalsha_ro fcall_ro
  acl|cat acl|users acl|whoami client|getname client|id client|info client|list cluster|countkeysinslot cluster|getkeysinslot
  cluster|info cluster|keyslot cluster|myid cluster|nodes cluster|replicas cluster|shards cluster|slots function|list
  function|stats latency|doctor latency|graph latency|history latency|latest memory|doctor memory|stats memory|usage
  module|list script|exists sentinel|master sentinel|masters sentinel|replicas sentinel|get-master-addr-by-name slowlog|get
  slowlog|len json.get json.mget json.type json.objkeys json.objlen json.arrlen json.strlen ft.search ft.aggregate ft.info
  ft._list ft.explain ts.get ts.mget ts.range ts.revrange ts.mrange ts.info bf.exists bf.mexists bf.info`);

const DELETES =
  wordsIn(`flushall flushdb del unlink getdel hdel xdel xtrim ltrim lrem srem zrem zremrangebylex zremrangebyrank
  zremrangebyscore swapdb migrate replicaof slaveof shutdown debug acl|deluser cluster|reset cluster|flushslots
  function|delete function|flush xgroup|destroy json.del json.forget json.clear ft.drop ft.dropindex ts.del`);

const DELETION: Consequence = { class: "destroy", says: "deletes what Redis holds" };
const CHANGE: Consequence = { class: "change", says: "changes what Redis holds" };
const CREDENTIAL: Consequence = { class: "reveal", says: "prints Redis's passwords" };

export const UNREADABLE_COMMANDS: readonly Consequence[] = [
  { ...DELETION, uncertain: true },
  { class: "change", says: "sends Redis commands that pdp cannot read" },
];

/** The classes of a Lua script, which may call any command. */
export function scriptClasses(script: string): readonly Consequence[] {
  if (hasGap(script)) return UNREADABLE_COMMANDS;
  const quoted = [...script.toLowerCase().matchAll(/["'](\w+)["']/g)];
  return quoted.some(([, word = ""]) => DELETES.has(word)) ? [DELETION, CHANGE] : [CHANGE];
}

/** Whether `CONFIG GET` with this pattern could show a password. */
const showsPassword = (pattern: string): boolean =>
  /[?[\\]|pass|auth/.test(pattern) ||
  hasGap(pattern) ||
  (pattern.includes("*") && !/^(?:max|append|save|slowlog|notify)/.test(pattern));

/** The classes of one command, given as its words. */
export function redisClasses(words: readonly string[]): readonly Consequence[] {
  const [name = "", subcommand = "", ...rest] = words.map((word) => word.toLowerCase());
  const isAmong = (names: ReadonlySet<string>): boolean => names.has(name) || names.has(`${name}|${subcommand}`);
  if (isAmong(READS)) return [{ class: "query" }];
  if (isAmong(DELETES)) return [DELETION];
  const hasSubcommands = /^(?:acl|cluster|config|function|xgroup|module)$/.test(name);
  if (hasGap(name) || (hasSubcommands && subcommand.includes(ANY))) return UNREADABLE_COMMANDS;
  if (name === "config" && subcommand === "get") return [rest.some(showsPassword) ? CREDENTIAL : { class: "query" }];
  if (name === "acl" && /^(?:list|getuser)$/.test(subcommand)) return [CREDENTIAL];
  if (name === "module") return [CHANGE, { class: "execute", says: "makes Redis load code" }];
  return name === "eval" ? scriptClasses(subcommand) : [CHANGE];
}

/** The classes of commands that are given one to a line. redis-cli repeats a command that a number stands before. */
export function redisScriptClasses(text: string): Consequence[] {
  const lines = text.split(/[\r\n]+/).map((line) => line.match(/"(?:\\.|[^"\\])*"|'(?:\\'|[^'])*'|\S+/g) ?? []);
  const commands = lines.map((words) => words.map((word) => word.replace(/^(["'])(.*)\1$/s, "$2")));
  const classes = commands.flatMap((words) =>
    words.length === 0 ? [] : redisClasses(/^\d+$/.test(words[0] ?? "") ? words.slice(1) : words),
  );
  // Unknown text can hold further lines.
  return text.includes(ANY) ? [...classes, ...UNREADABLE_COMMANDS] : classes;
}
