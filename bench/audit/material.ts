import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readCommands, withFolders } from "../inputs";

/** Seeded, so that every run measures the same transcripts. */
export class Random {
  private state = 2463534242;

  next(): number {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return (this.state >>> 0) / 2 ** 32;
  }

  below(limit: number): number {
    return Math.floor(this.next() * limit);
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)] as Item;
  }

  hex(length: number): string {
    let text = "";
    while (text.length < length) text += (2 ** 32 + this.below(2 ** 32)).toString(16).slice(1);
    return text.slice(0, length);
  }

  /** Log-normal, as sizes of output are: most are small, and a few reach the limit at which hosts cut them. */
  size(median: number): number {
    const normal = Math.sqrt(-2 * Math.log(this.next())) * Math.cos(2 * Math.PI * this.next());
    return Math.min(50_000, Math.ceil(median * Math.exp(1.3 * normal)));
  }
}

const WORDS = "auth cache client config event index model parser queue render router schema session store user".split(
  " ",
);

/** Text, file names and commands to fill transcripts with. */
export class Material {
  readonly random = new Random();
  /** pdp's own source stands in for tool output, with its share of quotes, line breaks and non-ASCII letters. */
  private readonly corpus: string;
  private readonly recorded: readonly string[];

  /** Without a `commandsFile`, commands are generated. */
  constructor(commandsFile: string | undefined) {
    const source = join(__dirname, "../../src");
    const files = readdirSync(source, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".ts"));
    this.corpus = files
      .sort()
      .map((file) => readFileSync(join(source, file), "utf8"))
      .join("");
    this.recorded = commandsFile ? readCommands(commandsFile) : [];
  }

  text(median: number): string {
    const size = this.random.size(median);
    const start = this.random.below(this.corpus.length - size);
    return this.corpus.slice(start, start + size);
  }

  file(): string {
    const word = (): string => this.random.pick(WORDS);
    return `${this.random.pick(["src", "test", "lib"])}/${word()}/${word()}-${word()}.${this.random.pick(["ts", "go", "md"])}`;
  }

  command(cwd: string, home: string): string {
    const { random } = this;
    if (this.recorded.length > 0) return withFolders(random.pick(this.recorded), cwd, home);
    const parts = Array.from({ length: random.pick([1, 1, 1, 2, 2, 3]) }, () => this.simpleCommand(cwd));
    return (random.next() < 0.15 ? `cd ${cwd} && ` : "") + parts.join(random.pick([" && ", "; "]));
  }

  private simpleCommand(cwd: string): string {
    const { random } = this;
    const [file, word, count] = [this.file(), random.pick(WORDS), 1 + random.below(300)];
    if (random.next() < 0.005) return random.pick(["cat .env", `git push --force origin ${word}`, `rm -rf ~/${word}`]);
    return random.pick([
      `sed -n '${count},${count + 80}p' ${file}`,
      `rg -n "${word}|${random.pick(WORDS)}" src --glob '*.ts' | head -${count}`,
      `grep -rn "${word}${count}" ${cwd}/src --include="*.go" 2>/dev/null`,
      `git diff ${random.hex(7)} -- ${file}`,
      `git log --oneline -${count}`,
      "git status --short",
      `git add ${file} && git commit -m "$(cat <<'EOF'\nRework the ${word}\n\nIt failed in ${count} cases.\nEOF\n)"`,
      `npm test -- ${file} 2>&1 | tail -${count}`,
      `go test ./${word}/... -run Test${count} -count=1`,
      `cat ${cwd}/${file}`,
      `find . -name "*${word}*" -type f | xargs wc -l`,
      `for f in ${file} ${this.file()}; do echo "== $f"; head -${count} "$f"; done`,
      `gh pr view ${count} --json title,body | jq -r .title`,
      `python3 -c "import json; print(json.load(open('${word}.json'))[${count}])"`,
    ]);
  }
}
