// Works out what each variable of a program may ever hold, by evaluating every expression until nothing grows. It
// ignores order and conditions, so whatever the code could do counts as done.
import { LIMITS, LimitExceeded } from "../../model/limits";
import { ANY, hasGap } from "../../model/value";
import { remember } from "../../util/remember";
import { contentsOf, Heap, itemAt, keysOf } from "./heap";
import { Invocation } from "./invocation";
import { type Language, PLAIN_DATA } from "./language";
import type { UseRecorder } from "./recorder";
import type { CallNode, FunctionNode, Name, Node } from "./tree";
import {
  type AbstractValue,
  type Cell,
  combine,
  DATA,
  isContainer,
  textValues,
  UNKNOWN_TEXT,
  type Values,
} from "./values";

const PASSES_BEFORE_WIDENING = 8;
const STEPS_TO_PARSE = 2000;

const modulesByLanguage = new WeakMap<Language, ReadonlySet<string>>();

/** Every leading part of a library name: `os` and `os.path` for `os.path.join`. */
const modulesOf = (language: Language): ReadonlySet<string> =>
  remember(modulesByLanguage, language, () => {
    const names = [...language.library.keys()];
    return new Set(names.flatMap((name) => [...name.matchAll(/\./g)].map(({ index }) => name.slice(0, index))));
  });

export class Evaluator {
  readonly heap = new Heap();
  /** Facts that a language keeps about the whole program. */
  readonly notes = new Set<string>();
  readonly nothing: Values;
  /** The program, and the code in each text that it gives to `eval`. */
  private readonly programs = new Map<string, Node>();
  private readonly assignedGlobals = new Set<string>();
  private passes = 0;
  private steps = 0;

  constructor(
    readonly language: Language,
    readonly recorder: UseRecorder,
    /** The arguments that the program is given, as `sys.argv` or `process.argv` holds them. */
    readonly programArguments: readonly string[] | undefined,
  ) {
    this.nothing = [{ kind: "constant", text: language.nothing }];
  }

  run(code: string): void {
    this.include(code);
    for (this.heap.hasGrown = true; this.heap.hasGrown || this.passes < 2; this.passes++) {
      this.heap.hasGrown = false;
      this.heap.widens = this.passes >= PASSES_BEFORE_WIDENING;
      for (const program of this.programs.values()) this.evaluate(program);
    }
  }

  /** Follows code that the program evaluates, as far as it is known. */
  include(code: string): void {
    if (this.programs.has(code)) return;
    if (this.programs.size > 0) this.spend(STEPS_TO_PARSE + code.length);
    this.programs.set(code, this.language.translate(code));
  }

  /** The values of a library name: a module, a function, or what a constant holds. */
  libraryValue(name: string): Values {
    const entry = this.language.library.get(name);
    if (typeof entry === "object") return entry.value(this);
    if (entry !== undefined || modulesOf(this.language).has(name)) return [{ kind: "library", name }];
    this.recorder.doubt(`uses ${name}`);
    return DATA;
  }

  member(value: AbstractValue, name: string): Values {
    if (this.isModule(value, name)) return this.libraryValue(`${value.name}.${name}`);
    return this.language.property(value, name, this);
  }

  /** Some of the items of a list or a text. With `start`, all from that position on. */
  slice(object: AbstractValue, start: number | undefined, site: object): Values {
    if (object.kind !== "list") return this.escape([object]);
    return [
      this.heap.listOf(
        [...object.slots.keys()]
          .slice(start)
          .flatMap((key) => itemAt(object, key))
          .concat(object.others.values),
        site,
      ),
    ];
  }

  /** What looping over the values gives, or unpacking them at `position`. */
  elementsOf(values: Values, position?: number): Values {
    return values.flatMap((value) => {
      if (value.kind === "list") return itemAt(value, String(position ?? ANY));
      if (value.kind === "record") return keysOf(value);
      // The names in the environment are no secret.
      if (value.kind === "variable" && value.name === ANY) return UNKNOWN_TEXT;
      return this.escape([value]);
    });
  }

  /** The texts that the values may be turned into. */
  textsOf(values: Values): string[] {
    return values.map((value) => {
      if ("text" in value) return value.text;
      if (value.kind === "variable" && value.name === "HOME") return this.recorder.context.home;
      this.render([value]);
      return ANY;
    });
  }

  /** The values are turned into text, which leaves lists as they are. */
  render(values: Values): Values {
    this.loseSightOf(values, false, new Set());
    return UNKNOWN_TEXT;
  }

  /** The values go where they are not followed, so they may be shown, called or changed. */
  escape(values: Values): Values {
    this.loseSightOf(values, true, new Set());
    return DATA;
  }

  call(callee: AbstractValue, call: Invocation): Values {
    if (callee.kind === "function") return this.callFunction(callee.node, call);
    const entry = callee.kind === "library" ? this.language.library.get(callee.name) : undefined;
    if (entry === "measures") return DATA;
    if (entry === "renders") return this.render(call.rest);
    if (typeof entry === "function") {
      const result = entry(call);
      this.escape(call.rest);
      return result;
    }
    if (entry === undefined && callee.kind !== "constant" && !(callee.kind === "data" && this.language.mayCallData))
      this.recorder.doubt("calls a function that pdp cannot work out");
    return this.escape(call.rest);
  }

  private spend(steps: number): void {
    this.steps += steps;
    if (this.steps > LIMITS.steps)
      throw new LimitExceeded(`has ${this.language.name} code that takes too many steps to follow`);
  }

  /** A harmless function, such as `dict`, has the methods of data unless the library lists the member. */
  private isModule(value: AbstractValue, name: string): value is Extract<AbstractValue, { kind: "library" }> {
    const { library } = this.language;
    if (value.kind !== "library") return false;
    return typeof library.get(value.name) !== "string" || library.has(`${value.name}.${name}`);
  }

  private loseSightOf(values: Values, mayChange: boolean, seen: Set<object>): void {
    this.spend(values.length);
    for (const value of values) {
      if (seen.has(value)) continue;
      seen.add(value);
      if (value.kind === "variable") this.recorder.showsVariable(value.name);
      else if (value.kind === "library") {
        const isHarmless = typeof this.language.library.get(value.name) === "string";
        if (!isHarmless && !this.language.mayPassOn(value.name, mayChange))
          this.recorder.doubt(`passes ${value.name} on`);
      } else if (value.kind === "function" && !seen.has(value.node)) {
        seen.add(value.node);
        for (const name of value.node.parameters) this.heap.add(this.cellOf(name), DATA);
        this.loseSightOf(this.cellOf(value.node.result).values, true, seen);
      } else if (isContainer(value)) {
        this.loseSightOf(contentsOf(value), mayChange, seen);
        if (mayChange) this.heap.add(value.others, DATA);
      }
    }
  }

  private cellOf({ name, scope }: Name): Cell {
    return this.heap.variable(scope.owner(name) ?? this, name);
  }

  private read(node: Name): Values {
    const { name, scope } = node;
    const { values } = this.cellOf(node);
    if (scope.owner(name)) return values;
    // The first pass finds out which globals the code assigns.
    const isOwn = (this.passes === 0 || this.assignedGlobals.has(name)) && !this.language.isPredefined(name);
    return isOwn ? values : [...values, ...this.language.global(name, this)];
  }

  private assign(target: Node, values: Values): void {
    if (target.kind === "name") {
      if (!target.scope.owner(target.name)) this.assignedGlobals.add(target.name);
      this.heap.add(this.cellOf(target), values);
    } else if (target.kind === "member" || target.kind === "index") {
      const keys = target.kind === "member" ? [target.name] : this.textsOf(this.evaluate(target.key));
      const objects = this.evaluate(target.object);
      for (const key of keys) {
        this.language.checkStore(key, target.kind === "member", values, this);
        for (const object of objects) this.store(object, key, values);
      }
    } else {
      this.recorder.doubt("assigns to something that pdp cannot follow");
      this.escape([...values, ...this.evaluate(target)]);
    }
  }

  private store(object: AbstractValue, key: string, values: Values): void {
    // Storing into a list may also move its other items, as a slice or a new length does.
    if (object.kind === "list") this.heap.add(object.others, [...values, ...DATA]);
    else if (object.kind === "record") this.heap.store(object, key, values);
    else {
      if (object.kind === "variable") this.recorder.doubt("changes its environment");
      // A setting such as `process.exitCode` is listed as plain data.
      if (object.kind === "library" && this.language.library.get(`${object.name}.${key}`) !== PLAIN_DATA)
        this.recorder.doubt(`changes ${object.name}`);
      this.escape(values);
    }
  }

  private index(object: AbstractValue, key: string): Values {
    if (object.kind === "variable" && object.name === ANY) return [{ kind: "variable", name: key }];
    if (object.kind !== "library") return this.language.index(object, key, this);
    if (!hasGap(key)) return this.member(object, key);
    this.recorder.doubt(`looks up a computed member of ${object.name}`);
    return DATA;
  }

  private callFunction({ parameters, result }: FunctionNode, call: Invocation): Values {
    parameters.forEach((parameter, position) => {
      const given = call.spreads ? DATA : call.take(position, parameter.name);
      this.heap.add(this.cellOf(parameter), given ?? this.nothing);
    });
    this.escape(call.rest);
    return this.cellOf(result).values;
  }

  private evaluateCall(node: CallNode): Values {
    // Each argument gets a list of its own, by which an `Invocation` tells them apart.
    const args = node.args.map((argument) => [...this.evaluate(argument)]);
    const named = new Map(node.named.map(([name, argument]) => [name, [...this.evaluate(argument)]]));
    const invoke = (): Invocation => new Invocation(this, node, args, named, node.spreads);
    const { callee } = node;
    if (callee.kind !== "member") return this.evaluate(callee).flatMap((value) => this.call(value, invoke()));
    return this.evaluate(callee.object).flatMap((receiver) => {
      if (this.isModule(receiver, callee.name))
        return this.member(receiver, callee.name).flatMap((value) => this.call(value, invoke()));
      const call = invoke();
      const result = this.language.method(receiver, callee.name, call);
      this.escape(call.rest);
      return result;
    });
  }

  /** `+`, which joins texts. Sums of numbers and of lists are unknown. */
  private add(left: Values, right: Values): Values {
    const mayBeNumbers = [left, right].every((side) => side.some(({ kind }) => kind === "constant"));
    const joined = combine([this.textsOf(left), this.textsOf(right)], (texts) => texts.join(""));
    const mayBeLists = [left, right].every((side) => side.some(({ kind }) => kind === "list" || kind === "data"));
    const lists = mayBeLists && this.language.addsLists ? this.escape([...left, ...right]) : [];
    return [...(mayBeNumbers ? UNKNOWN_TEXT : textValues(joined)), ...lists];
  }

  private divide(left: Values, right: Values): Values {
    const { joinPaths } = this.language;
    const all = [...left, ...right];
    const paths =
      joinPaths && all.some(({ kind }) => kind === "path")
        ? textValues(combine([this.textsOf(left), this.textsOf(right)], joinPaths), "path")
        : [];
    const isAlwaysPath = [left, right].some((side) => side.every(({ kind }) => kind === "path" || kind === "constant"));
    return isAlwaysPath && !all.every(({ kind }) => kind === "constant") ? paths : [...paths, ...this.escape(all)];
  }

  private evaluate(node: Node): Values {
    const values = this.valuesOf(node);
    this.spend(1 + values.length);
    return values.length > 1 ? [...new Set(values)] : values;
  }

  private valuesOf(node: Node): Values {
    const { heap } = this;
    const all = (nodes: readonly Node[]): Values => nodes.flatMap((each) => this.evaluate(each));
    switch (node.kind) {
      case "text":
      case "constant":
        return [node];
      case "name":
        return this.read(node);
      case "import":
        return this.language.import(node.module, this);
      case "member":
        return this.evaluate(node.object).flatMap((object) => this.member(object, node.name));
      case "index": {
        const keys = this.textsOf(this.evaluate(node.key));
        return this.evaluate(node.object).flatMap((object) => keys.flatMap((key) => this.index(object, key)));
      }
      case "element":
        return this.elementsOf(this.evaluate(node.of), node.position);
      case "slice":
        return this.evaluate(node.object).flatMap((object) => this.slice(object, node.start, node));
      case "list":
        if (!node.exact) return [heap.listOf(all(node.items), node)];
        return [
          heap.tuple(
            node.items.map((item) => this.evaluate(item)),
            node,
          ),
        ];
      case "record": {
        const record = heap.container("record", node);
        for (const [key, item] of node.entries) {
          const values = this.evaluate(item);
          for (const name of this.textsOf(this.evaluate(key))) {
            this.language.checkStore(name, false, values, this);
            heap.store(record, name, values);
          }
        }
        return [record];
      }
      case "template": {
        const parts = node.parts.map((part) => this.textsOf(this.evaluate(part)));
        return textValues(combine(parts, (texts) => texts.join("")));
      }
      case "add":
        return this.add(this.evaluate(node.left), this.evaluate(node.right));
      case "divide":
        return this.divide(this.evaluate(node.left), this.evaluate(node.right));
      case "operation":
        return this.escape(all(node.operands));
      case "after":
        all(node.nodes);
        return this.evaluate(node.value);
      case "either":
        return all(node.options);
      case "assign": {
        const values = this.evaluate(node.value);
        this.assign(node.target, values);
        return values;
      }
      case "function":
        for (const name of node.otherParameters) heap.add(this.cellOf(name), DATA);
        this.evaluate(node.body);
        return [{ kind: "function", node }];
      case "call":
        return this.evaluateCall(node);
      case "unsupported":
        this.recorder.doubt(node.what);
        return this.escape(all(node.nodes));
    }
  }
}
