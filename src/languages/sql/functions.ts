// The functions that are known to change nothing. A function can do whatever its author wrote, so any other is a change.
import { bare, type Statement } from "./statements";

const wordsIn = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

/** Keywords and types that a parenthesis may follow. */
const SYNTAX =
  wordsIn(`all and any array as asc between by case cube distinct else escape except exists filter from group
  grouping having ilike in index intersect interval is join key lateral like limit materialized not offset on only or order
  over partition prewhere qualify rollup row select sets some struct table then top tuple union using values when where
  window with within zone against match first next exclude columns pivot unpivot tablesample bernoulli system explain
  copy describe summarize analyze verbose stdout force_quote apply both leading trailing to for
  bigint binary bit char character datetime datetime2 dec decimal double float int integer nchar numeric nvarchar time
  timestamp timestamptz varbinary varchar varying`);

const COMMON =
  wordsIn(`abs acos age any_value approx_count_distinct approx_distinct arg_max arg_min ascii asin atan atan2 avg
  bin bit_and bit_count bit_length bit_or bit_xor bool_and bool_or btrim cardinality cast cbrt ceil ceiling char_length
  character_length charindex chr clock_timestamp coalesce collation concat concat_ws contains conv convert convert_from
  convert_to convert_tz corr cos cot count count_big count_if countif covar_pop covar_samp crc32 cume_dist curdate currval
  curtime database date dateadd datediff datename datepart day dayname dayofmonth dayofweek dayofyear decode degrees
  dense_rank div elt encode ends_with epoch epoch_ms every exp extract field find_in_set first_value floor format
  found_rows from_base64 from_days from_unixtime gcd gen_random_uuid generate_array generate_date_array generate_series
  generate_subscripts getdate getutcdate glob greatest group_concat hex histogram host hour if ifnull iif initcap insert
  instr isfinite isnull julianday lag last last_day last_insert_id last_insert_rowid last_value lastval lcase lcm lead
  least left len length list ln localtime localtimestamp locate log log10 log2 lower lpad ltrim max max_by md5 median mid
  min min_by minute mod mode month monthname now nth_value ntile nullif num_nonnulls num_nulls nvl octet_length ord overlay
  percent_rank percentile_cont percentile_disc pi position pow power printf quantile quantile_cont quarter quote radians
  rand random randomblob range rank repeat replace reverse right round row_number row_to_json rpad rtrim safe_cast
  safe_divide scale schema sec_to_time second session_user sha1 sha2 sha224 sha256 sha384 sha512 sign sin soundex space
  split split_part sqrt starts_with statement_timestamp std stddev stddev_pop stddev_samp str_to_date strcmp strftime
  string_agg string_split string_to_array string_to_table strpos strptime substr substring substring_index sum sysdate tan
  time_bucket time_format time_to_sec timediff timeofday timestampadd timestampdiff timezone today total
  transaction_timestamp translate trim trunc truncate try_cast typeof ucase unhex unicode unistr unix_timestamp unixepoch
  unnest upper user utc_date utc_timestamp uuid var_pop var_samp variance version week weekday width_bucket year yearweek
  zeroblob changes total_changes likely unlikely sqlite_version sqlite_source_id connection_id object_id object_name db_name
  adddate subdate addtime makedate inet_aton inet_ntoa bin_to_uuid uuid_to_bin uuid_generate_v4
  array_agg array_append array_cat array_concat array_contains array_dims array_fill array_length array_lower array_ndims
  array_position array_positions array_prepend array_remove array_replace array_to_json array_to_string array_upper
  current_database current_date current_query current_schema current_schemas current_setting current_time
  current_timestamp current_user date_add date_bin date_diff date_format date_part date_sub date_trunc datetime_diff
  format_date format_timestamp parse_date parse_timestamp timestamp_add timestamp_diff timestamp_sub timestamp_trunc
  justify_days justify_hours justify_interval make_date make_interval make_time make_timestamp make_timestamptz
  quote_ident quote_literal quote_nullable to_base64 to_char to_date to_days to_hex to_json to_json_string to_jsonb
  to_number to_regclass to_regproc to_regtype to_timestamp to_tsquery to_tsvector plainto_tsquery phraseto_tsquery
  websearch_to_tsquery ts_headline ts_rank ts_rank_cd similarity word_similarity unaccent bm25 highlight snippet
  enum_first enum_last enum_range col_description obj_description shobj_description format_type
  inet_client_addr inet_server_addr inet_server_port
  st_area st_asgeojson st_astext st_contains st_distance st_dwithin st_geomfromtext st_intersects st_makepoint st_setsrid
  st_srid st_transform st_within st_x st_y`);

const POSTGRES =
  wordsIn(`pg_backend_pid pg_blocking_pids pg_column_size pg_conf_load_time pg_current_wal_lsn pg_database_size
  pg_encoding_to_char pg_has_role pg_indexes_size pg_is_in_recovery pg_last_wal_receive_lsn pg_last_wal_replay_lsn
  pg_last_xact_replay_timestamp pg_postmaster_start_time pg_relation_filepath pg_relation_size pg_size_bytes pg_size_pretty
  pg_sleep pg_table_is_visible pg_table_size pg_tablespace_size pg_total_relation_size pg_typeof pg_wal_lsn_diff
  pg_get_constraintdef pg_get_expr pg_get_function_arguments pg_get_function_identity_arguments pg_get_function_result
  pg_get_functiondef pg_get_indexdef pg_get_keywords pg_get_partkeydef pg_get_ruledef pg_get_serial_sequence
  pg_get_triggerdef pg_get_userbyid pg_get_viewdef`);

const JSON_FUNCTIONS =
  wordsIn(`agg array array_elements array_elements_text array_length arrayagg build_array build_object
  contains contains_path depth each each_text exists extract extract_path extract_path_text extract_scalar extract_string
  group_array group_object insert keys length merge_patch object object_agg object_keys objectagg patch path_exists
  path_match path_query path_query_array path_query_first populate_record populate_recordset pretty query quote remove
  replace search set strip_nulls table to_record to_recordset tree type typeof unquote valid value`);

const FAMILIES = [
  /^jsonb?$/,
  /^regexp_(?:contains|count|extract|extract_all|instr|like|match|matches|replace|split_to_array|split_to_table|substr)$/,
  /^has_(?:any_column|column|database|function|schema|sequence|table)_privilege$/,
  /^pragma_(?:(?:table|index)_(?:x?info|list)|foreign_key_(?:list|check)|(?:database|function)_list|page_(?:count|size))$/,
  /^duckdb_(?:columns|constraints|databases|extensions|functions|indexes|schemas|settings|tables|views)$/,
  // ClickHouse's conversions and aggregates.
  /^to(?:u?int\d+|float\d+|string|date(?:time(?:64)?)?|startof\w+|yyyymm(?:dd)?|year|month|hour|unixtimestamp|typename)$/,
  /^(?:uniq(?:exact)?|(?:sum|avg|min|max)if|arg(?:min|max)|grouparray|arrayjoin|formatreadablesize|currentdatabase|multiif)$/,
];

const isHarmless = (name: string): boolean =>
  SYNTAX.has(name) ||
  COMMON.has(name) ||
  POSTGRES.has(name) ||
  JSON_FUNCTIONS.has(/^jsonb?_(.*)/.exec(name)?.[1] ?? "") ||
  FAMILIES.some((family) => family.test(name));

/** For each parenthesis, the position of the one that matches it. */
function pairsIn(statement: Statement): Map<number, number> {
  const pairs = new Map<number, number>();
  const open: number[] = [];
  statement.forEach((token, at) => {
    if (bare(token) === "(") open.push(at);
    const opening = bare(token) === ")" ? open.pop() : undefined;
    if (opening !== undefined) pairs.set(opening, at).set(at, opening);
  });
  return pairs;
}

/** In `as t(a, b)`, `(values (1)) t(a)`, `with t(a) as (…)` and `into t(a)`, the parentheses hold names of columns. */
function namesColumns(statement: Statement, at: number, pairs: ReadonlyMap<number, number>): boolean {
  const before = bare(statement[at - 1]);
  const closing = pairs.get(at + 1) ?? at;
  if (/^(?:as|into|copy)$/.test(before)) return true;
  if (before === ")") return !/^(?:on|operator|top)$/.test(bare(statement[(pairs.get(at - 1) ?? 0) - 1]));
  const definesTable = bare(statement[closing + 1]) === "as" && bare(statement[closing + 2]) === "(";
  // After a comma, `f(a) as (b int)` in a `from` is a call, so the parentheses must hold a query.
  const holdsQuery = /^(?:select|values|with)$/.test(bare(statement[closing + 3]));
  return (
    definesTable &&
    (/^(?:with|recursive)$/.test(before) || (before === "," && holdsQuery && bare(statement[at - 2]) === ")"))
  );
}

export interface FunctionCall {
  readonly name: string;
  /** The position of its name. */
  readonly at: number;
}

/** The calls in a statement of functions that are not known to be harmless. */
export function unknownCalls(statement: Statement): FunctionCall[] {
  const pairs = pairsIn(statement);
  return statement.flatMap(({ kind, text }, at) => {
    if ((kind !== "word" && kind !== "name") || bare(statement[at + 1]) !== "(") return [];
    const schema = bare(statement[at - 1]) === "." ? (statement[at - 2]?.text ?? "") : undefined;
    if (namesColumns(statement, at, pairs)) return [];
    // A quoted keyword is a name like any other.
    const isBuiltIn =
      (schema === undefined || schema === "pg_catalog") && isHarmless(text) && !(kind === "name" && SYNTAX.has(text));
    return isBuiltIn ? [] : { name: schema === undefined || schema === "pg_catalog" ? text : `${schema}.${text}`, at };
  });
}
