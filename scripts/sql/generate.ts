// Texts that mix reads, changes, and everything that could make a change look like a string or a comment.
import fc from "fast-check";
import type { Database } from "./databases";

const lines = (text: string): string[] => text.split("\n").map((line) => line.trim().replaceAll("⏎", "\n"));

const COMMON = {
  values: lines(String.raw`1
    id
    count(*)
    upper(name)
    'a;b'
    'it''s'
    '--'
    '/*'
    '\'
    'delete from notes'
    name as "drop"
    (select max(id) from items)
    cast(id as varchar(3))`),
  changes: lines(`delete from notes
    insert into notes values ('x')
    update items set name = 'z' where id = 1
    drop table notes
    create table made (a int)
    alter table items add column extra int
    with gone as (select 1) delete from notes
    insert into notes select name from items returning body`),
  noise: lines(String.raw`'
    "
    ''
    \'
    \
    --
    -- '⏎
    /*
    */
    /* ' */
    /* /* */
    ⏎
    ;
    (
    )
    #`).concat("\r", "`"),
};

const OWN = {
  postgres: {
    values: lines(String.raw`touch()
      "touch" ()
      public.touch/**/()
      "select"(id)
      distinct on (id) touch(id)
      1 operator(pg_catalog.+) touch(id)
      U&"t\006fuch"()
      nextval('counter')
      pg_catalog.setval('counter', 9)
      lo_create(0)
      query_to_xml('select touch()', true, true, '')
      id into made
      $$;$$
      $a$ $$ ' $a$
      1 as a$$
      E'\''
      e'a'⏎'\''
      id::numeric(3)
      :x
      :'x'`),
    reads: lines(String.raw`show search_path
      table items
      values (1)
      begin
      commit
      set search_path = public
      set standard_conforming_strings = off
      copy items to stdout
      \dt
      \d items
      \x
      \echo 'a
      \set x 'touch()'
      \if false
      \endif
      \copy items to stdout`),
    changes: lines(String.raw`with gone as (delete from notes returning 1) select * from gone
      truncate notes
      call wipe()
      do $$ begin delete from notes; end $$
      copy (delete from notes returning body) to stdout
      \copy (delete from notes returning body) to stdout
      \copy (select touch()) to stdout
      \copy items to made
      select 'delete from notes' \gexec
      select 1 \g made
      select 1 \g |touch made
      \o made
      \! touch made
      \echo ${"`"}touch made${"`"}
      \dt \\ delete from notes
      \x \! touch made
      prepare p as delete from notes; execute p
      declare c cursor with hold for select touch()`),
    prefixes: ["explain ", "explain analyze ", "explain (analyse, costs) ", 'explain ("analyze") ', "explain verbose "],
    noise: ["$$", "$a$", "E'", "\\g\n", "\\;", "\\r\n", "\\\\", "\\echo ", ":"],
  },
  sqlite: {
    values: [
      "writefile('made', 'x')",
      `"writefile"('made', 'x')`,
      "[writefile]('made', 'x')",
      "`WriteFile`('made', 'x')",
      "1 as [a'b]",
      "1 as `a'b`",
      "x'00'",
    ],
    reads: lines(`.tables
      .schema items
      .mode csv
      .headers on
      .print 'a
      .dump
      pragma table_info(items)
      pragma user_version
      pragma foreign_keys = on
      begin
      commit`),
    changes: lines(`replace into items values (1, 'z')
      pragma user_version = 7
      pragma main.user_version(7)
      pragma journal_mode = wal
      vacuum into 'made'
      attach 'made' as other
      analyze
      .shell touch made
      .sy touch made
      .once made
      .o made
      .backup made
      .sa made
      .open made
      .tr made
      . shell touch made
      .'shell' touch made`),
    prefixes: ["explain ", "explain query plan "],
    noise: ["[", "]", "\ngo\n", "\n/\n", "\n# '\n", "\n.", "\n ."],
  },
};

export function textsFor(name: Database["name"]): fc.Arbitrary<string> {
  const own = OWN[name];
  const value = fc.constantFrom(...COMMON.values, ...own.values);
  const selection = fc
    .array(value, { minLength: 1, maxLength: 2 })
    .map((values) => `select ${values.join(", ")} from items`);
  const change = fc.constantFrom(...COMMON.changes, ...own.changes);
  const noise = fc.constantFrom(...COMMON.noise, ...own.noise);
  const read = fc.oneof(selection, fc.constantFrom(...own.reads));
  const separator = fc.constantFrom(";", ";\n", "; ", "\n");
  const joined = (...parts: fc.Arbitrary<string>[]): fc.Arbitrary<string> =>
    fc.tuple(...parts).map((texts) => texts.join(""));
  const space = fc.constant(" ");
  const end = fc.constant(";\n");
  return fc.oneof(
    joined(read, separator, read, end),
    joined(fc.constantFrom(...own.prefixes), fc.oneof(selection, change), end),
    joined(read, separator, change, end),
    // A change between two pieces of noise is either hidden by them or not, and pdp must agree with the client.
    { weight: 6, arbitrary: joined(read, space, noise, separator, change, separator, noise, end) },
    { weight: 3, arbitrary: joined(read, separator, noise, noise, separator, change, end, noise) },
  );
}
