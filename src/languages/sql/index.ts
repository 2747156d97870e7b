import { type Consequence, distinctConsequences } from "../../model/classes";
import { classesOfStatement } from "./classify";
import { LEXICONS, type SqlDialect } from "./dialects";
import { type NamedResource, resourcesIn } from "./files";
import { type ClientReader, statementsIn } from "./statements";

export interface SqlAnalysis {
  /** The worst first. There are none when the text holds no statement. */
  readonly consequences: readonly Consequence[];
  readonly resources: readonly NamedResource[];
}

/** What running this text would do. `client` takes out the commands of the program that sends it. */
export function analyseSql(text: string, dialect: SqlDialect, client?: ClientReader): SqlAnalysis {
  const readings = dialect === "standard" || text.includes("\\") ? LEXICONS[dialect] : LEXICONS[dialect].slice(0, 1);
  const statements = readings.flatMap((lexicon) => statementsIn(text, lexicon, client));
  const resources = statements.flatMap((statement) => resourcesIn(statement, dialect));
  return {
    consequences: distinctConsequences(statements.flatMap((statement) => classesOfStatement(statement, dialect))),
    resources: [...new Map(resources.map((resource) => [`${resource.use} ${resource.text}`, resource])).values()],
  };
}
