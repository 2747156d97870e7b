// Reads a justfile into its recipes, variables and settings.
import type { CommandContext } from "../../model/use";
import { join } from "../../paths/spelling";
import { findFile, readTaskFile, type TaskFile } from "./task";

export interface RecipeParameter {
  readonly name: string;
  readonly isVariadic: boolean;
  readonly isExported: boolean;
  /** The tokens of its default value. */
  readonly fallback: readonly string[];
}

export interface Recipe {
  readonly name: string;
  readonly file: TaskFile;
  readonly attributes: string;
  readonly parameters: readonly RecipeParameter[];
  /** The tokens of each dependency: its name, and then its arguments. */
  readonly dependencies: readonly (readonly string[])[];
  readonly body: { readonly number: number; readonly text: string }[];
}

export interface JustVariable {
  readonly tokens: readonly string[];
  readonly isExported: boolean;
  readonly file: TaskFile;
  readonly number: number;
}

const TOKEN =
  /'''.*?'''|""".*?"""|```.*?```|'[^']*'|"(?:[^"\\]|\\.)*"|`[^`]*`|#[^\n]*|[\w-]+(?:::[\w-]+)*|:=|&&|[=!][=~]|\\\n|\n|\S/sy;
const DEEPEST_IMPORT = 8;
const MOST_FILES = 50;

/** The tokens from `start` to the end of the statement, which goes on over lines while a bracket is open. */
export function readTokens(text: string, start = 0): { tokens: string[]; end: number } {
  const tokens: string[] = [];
  let depth = 0;
  let at = start;
  while (at < text.length) {
    TOKEN.lastIndex = at;
    const token = TOKEN.exec(text)?.[0];
    at += token?.length ?? 1;
    if (token === "\n" && depth <= 0) break;
    if (token === undefined || /^(?:#|\\?\n)/.test(token)) continue;
    if ("([{".includes(token)) depth++;
    if (")]}".includes(token)) depth--;
    tokens.push(token);
  }
  return { tokens, end: at };
}

/** Splits tokens into terms: one token, a bracketed group, or a function with its arguments. */
export function termsOf(tokens: readonly string[], joinsCalls = true): string[][] {
  const terms: string[][] = [];
  let depth = 0;
  for (const token of tokens) {
    const last = terms.at(-1);
    const isCall = joinsCalls && token === "(" && last?.length === 1 && /^\w+$/.test(last[0] ?? "");
    if (last && (depth > 0 || isCall)) last.push(token);
    else terms.push([token]);
    if (token === "(" || token === "{") depth++;
    if (token === ")" || token === "}") depth--;
  }
  return terms;
}

function parametersOf(tokens: readonly string[]): RecipeParameter[] {
  const terms = termsOf(tokens);
  return terms.flatMap(([name = ""], index) => {
    const [before, earlier] = [terms[index - 1]?.[0], terms[index - 2]?.[0]];
    if (!/^[A-Za-z_]/.test(name) || before === "=") return [];
    const isVariadic = /^[*+]$/.test((before === "$" ? earlier : before) ?? "");
    const fallback = terms[index + 1]?.[0] === "=" ? (terms[index + 2] ?? []) : [];
    return { name, isVariadic, isExported: before === "$", fallback };
  });
}

export class Justfile {
  /** A name has several recipes when they are for different systems. */
  readonly recipes = new Map<string, Recipe[]>();
  readonly variables = new Map<string, JustVariable>();
  readonly settings = new Map<string, readonly string[]>();
  readonly aliases = new Map<string, string>();
  /** The path of each module's file, if it exists. */
  readonly modules = new Map<string, string | undefined>();
  defaultRecipe: string | undefined;
  isComplete = true;
  private filesRead = 0;

  /** `version` is the one text to read, when the file may hold several. */
  constructor(
    private readonly context: CommandContext,
    readonly path: string | undefined,
    version?: TaskFile,
  ) {
    if (version) this.read(version, 0);
    else this.readFile(path, 0);
  }

  private readFile(path: string | undefined, depth: number): void {
    const isTooMuch = depth > DEEPEST_IMPORT || ++this.filesRead > MOST_FILES;
    const { versions, isComplete } = readTaskFile(this.context, isTooMuch ? undefined : path);
    this.isComplete &&= isComplete;
    for (const file of versions) this.read(file, depth);
  }

  private read(file: TaskFile, depth: number): void {
    const { text } = file;
    let recipe: Recipe | undefined;
    let attributes = "";
    for (let at = 0, number = 1; at < text.length; ) {
      let end = text.indexOf("\n", at) + 1 || text.length;
      if (/\s/.test(text.charAt(at))) recipe?.body.push({ number, text: text.slice(at, end).trimEnd() });
      else if (text[at] !== "#") {
        const statement = readTokens(text, at);
        const isAttribute = statement.tokens[0] === "[";
        end = statement.end;
        recipe = isAttribute ? undefined : this.readStatement(statement.tokens, { file, number }, attributes, depth);
        attributes = isAttribute ? attributes + statement.tokens.join("") : "";
      }
      number += text.slice(at, end).split("\n").length - 1;
      at = end;
    }
  }

  private readStatement(
    tokens: readonly string[],
    place: Pick<JustVariable, "file" | "number">,
    attributes: string,
    depth: number,
  ): Recipe | undefined {
    const [keyword = "", second = ""] = tokens;
    const assigns = tokens.indexOf(":=");
    const colon = tokens.indexOf(":");
    const [name = "", given] = tokens.slice(second === "?" ? 2 : 1);
    const pathIn = (token: string): string => join(place.file.folder, token.slice(1, -1));
    if (keyword === "set" && colon < 0 && assigns !== 1)
      this.settings.set(second, assigns < 0 ? ["true"] : tokens.slice(assigns + 1));
    else if (keyword === "alias" && assigns === 2) this.aliases.set(second, tokens[3] ?? "");
    else if (assigns > 0)
      this.variables.set(tokens[assigns - 1] ?? "", {
        ...place,
        tokens: tokens.slice(assigns + 1),
        isExported: keyword === "export",
      });
    else if (colon > 0)
      return this.addRecipe(
        tokens.slice(keyword === "@" ? 1 : 0, colon),
        tokens.slice(colon + 1),
        place.file,
        attributes,
        depth,
      );
    else if (keyword === "import") {
      if (second !== "?" || this.context.exists(pathIn(name))) this.readFile(pathIn(name), depth + 1);
    } else if (keyword === "mod") {
      const base = given ? pathIn(given) : join(place.file.folder, name);
      const inFolder = findFile(this.context, [base], "mod.just justfile Justfile .justfile");
      this.modules.set(name, inFolder ?? (given ? base : `${base}.just`));
    } else this.isComplete &&= keyword === "unexport";
    return undefined;
  }

  private addRecipe(
    [name = "", ...parameters]: readonly string[],
    after: readonly string[],
    file: TaskFile,
    attributes: string,
    depth: number,
  ): Recipe {
    const dependencies = termsOf(
      after.filter((token) => token !== "&&"),
      false,
    ).map((term) => (term[0] === "(" ? term.slice(1, -1) : term));
    const recipe = { name, file, attributes, parameters: parametersOf(parameters), dependencies, body: [] };
    this.recipes.set(name, [...(this.recipes.get(name) ?? []).slice(-8), recipe]);
    if (/[[,]default[\],]/.test(attributes)) this.defaultRecipe = name;
    if (depth === 0) this.defaultRecipe ??= name;
    return recipe;
  }
}
