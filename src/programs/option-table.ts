import { remember } from "../util/remember";
import { type KnownOption, searchOptions, spellingsIn } from "./option-index";
import { REST_ROLES, type RestRole, type Role } from "./roles";
import type { Classes, Operand, Row } from "./row";

/** An operand of a row, taken apart. */
export type Slot =
  { readonly takes: "one" | "many"; readonly role: Role } | { readonly takes: "rest"; readonly role: RestRole };

/** The classes that a command has when it is given one of these options. */
export interface OptionClasses {
  readonly options: string;
  readonly classes: Classes;
}

const MOST_REMEMBERED = 1000;

const optionClassesIn = (field: Row["classWith"]): OptionClasses[] =>
  Object.entries(field ?? {}).map(([options, classes]) => ({ options, classes }));

function slotFor(operand: Operand): Slot {
  if (operand in REST_ROLES) return { takes: "rest", role: operand as RestRole };
  return operand.endsWith("...")
    ? { takes: "many", role: operand.slice(0, -3) as Role }
    : { takes: "one", role: operand as Role };
}

/** How one program or subcommand reads its words: its row with all that it inherits, worked out once. */
export class OptionTable {
  readonly syntax: Row["syntax"];
  readonly stopsAt: Row["stopsAt"];
  readonly walk: Row["walk"];
  readonly lastOptions: readonly string[] | undefined;
  readonly harmless: readonly string[] | undefined;
  readonly writesWorkingFolder: boolean;
  readonly otherOptionsAreText: boolean;
  readonly hasSubcommands: boolean;
  readonly help: string | undefined;
  /** This row, and then the rows of the commands that it is a subcommand of. */
  readonly rows: readonly Row[];
  /** Outermost first. */
  readonly uses: readonly NonNullable<Row["uses"]>[];
  readonly slots: readonly Slot[];
  readonly slotsWith: readonly { readonly options: string; readonly slots: readonly Slot[] }[];
  /** These two are innermost first. */
  readonly classWith: readonly OptionClasses[];
  readonly alsoWith: readonly OptionClasses[];

  /** The rows whose options count here, innermost first. */
  private readonly inForce: readonly Row[];
  /** Null marks what the rows lack. */
  private readonly options = new Map<string, KnownOption | null>();
  private readonly subcommands = new Map<string, OptionTable>();

  constructor(
    readonly row: Row,
    outer?: OptionTable,
  ) {
    this.syntax = row.syntax ?? outer?.syntax;
    this.stopsAt = row.stopsAt;
    this.walk = row.walk;
    this.lastOptions = row.lastOptions === undefined ? undefined : spellingsIn(row.lastOptions);
    this.harmless = row.harmless === undefined ? undefined : spellingsIn(row.harmless);
    this.writesWorkingFolder = row.writesWorkingFolder ?? outer?.writesWorkingFolder ?? false;
    this.otherOptionsAreText = row.otherOptionsAreText ?? outer?.otherOptionsAreText ?? false;
    this.hasSubcommands = row.commands !== undefined;
    this.help = row.help ?? outer?.help;
    this.rows = [row, ...(outer?.rows ?? [])];
    this.uses = (outer?.uses ?? []).concat(row.uses ?? []);
    this.slots = row.operands?.map(slotFor) ?? [];
    this.slotsWith = Object.entries(row.operandsWith ?? {}).map(([options, operands]) => ({
      options,
      slots: operands.map(slotFor),
    }));
    this.classWith = optionClassesIn(row.classWith).concat(outer?.classWith ?? []);
    this.alsoWith = optionClassesIn(row.alsoWith).concat(outer?.alsoWith ?? []);
    this.inForce = outer && outer.stopsAt !== 1 ? [row, ...outer.inForce] : [row];
  }

  option(spelling: string): KnownOption | undefined {
    let option = this.options.get(spelling);
    if (option === undefined) {
      option = null;
      for (const row of this.inForce) option ??= searchOptions(row, spelling, false).at(-1) ?? null;
      if (this.options.size > MOST_REMEMBERED) this.options.clear();
      this.options.set(spelling, option);
    }
    return option ?? undefined;
  }

  /** The one long option that starts with `prefix`. */
  abbreviated(prefix: string): KnownOption | undefined {
    const [first, ...others] = this.inForce.flatMap((row) => searchOptions(row, prefix, true));
    return others.every(({ spellings }) => spellings.join() === first?.spellings.join()) ? first : undefined;
  }

  subcommand(name: string): OptionTable | undefined {
    const known = this.subcommands.get(name);
    const row = known ? undefined : this.row.commands?.find(({ names }) => names.includes(name));
    return row ? remember(this.subcommands, name, () => new OptionTable(row, this)) : known;
  }
}
