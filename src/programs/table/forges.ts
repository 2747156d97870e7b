import { ALL_TEXT, each, type Options, type ProgramRow, type Row } from "../row";
import { after, reads, runsScript } from "../uses";

const SELECTING = `-s --state, -L --limit, -l --label, -a --assignee, -A --author, -S --search, -B --base, -H --head`;
const WITH_BODY: Options = {
  text: `-t --title, -b --body, ${SELECTING}, -m --milestone, -r --reviewer, --add-label, --remove-label`,
  read: "-F --body-file",
};

const tracker = (name: string): Row => ({
  names: [name],
  ...ALL_TEXT,
  commands: [
    ...each("create new, edit, comment", { ...ALL_TEXT, options: WITH_BODY }),
    ...each("review, merge", { ...ALL_TEXT, options: { text: "-b --body, -t --subject", read: "-F --body-file" } }),
    { names: ["list", "ls"], ...ALL_TEXT, options: { text: SELECTING } },
    { names: ["checkout", "co"], ...ALL_TEXT, writesWorkingFolder: true },
  ],
});

export const FORGE_ROWS: readonly ProgramRow[] = [
  {
    names: ["gh", "glab"],
    syntax: "exact",
    options: { text: "-R --repo, -q --jq, --json, --template, --hostname" },
    harmless: "-R",
    ...ALL_TEXT,
    commands: [
      {
        names: ["api"],
        ...ALL_TEXT,
        options: {
          flag: "-i --include, --paginate, --slurp, --silent",
          text: "-X --method, -f --raw-field, -H --header, -p --preview, -t --template, --cache",
          field: "-F --field",
          read: "--input",
        },
      },
      tracker("pr"),
      tracker("mr"),
      tracker("issue"),
      {
        names: ["release"],
        ...ALL_TEXT,
        options: { text: "-t --title, -n --notes, --target, -p --pattern", read: "-F --notes-file" },
        commands: [
          ...each("create new, upload", {
            options: { flag: "-p --prerelease, -d --draft" },
            operands: ["text..."],
            uses: (line) =>
              line.operands.slice(1).flatMap((asset) => reads({ ...asset, text: asset.text.replace(/#.*/s, "") })),
          }),
          { names: ["download"], ...ALL_TEXT, options: { write: "-D --dir, -O --output" }, writesWorkingFolder: true },
        ],
      },
      {
        names: ["gist"],
        ...ALL_TEXT,
        options: { text: "-d --desc, -f --filename", read: "-a --add" },
        commands: [
          { names: ["create", "new"], operands: ["read..."] },
          { names: ["edit"], operands: ["text", "read..."] },
        ],
      },
      {
        names: ["run"],
        ...ALL_TEXT,
        commands: [{ names: ["download"], ...ALL_TEXT, options: { write: "-D --dir" }, writesWorkingFolder: true }],
      },
      { names: ["workflow"], ...ALL_TEXT, options: { text: "-f --raw-field, -r --ref", field: "-F --field" } },
      ...each("secret, variable", { ...ALL_TEXT, options: { text: "-b --body, -e --env", read: "-f --env-file" } }),
      ...each("ssh-key, gpg-key", {
        ...ALL_TEXT,
        options: { text: "-t --title" },
        commands: each("add", { operands: ["read"] }),
      }),
      {
        names: ["repo"],
        ...ALL_TEXT,
        commands: [{ names: ["clone"], operands: ["text", "write", "text..."], writesWorkingFolder: true }],
      },
      {
        names: ["alias"],
        ...ALL_TEXT,
        uses: (line) => line.operands.flatMap((expansion) => runsScript(after(expansion, "!"))),
      },
    ],
    examples: {
      "gh pr create --title a --body b": [],
      "gh issue comment 1 -F a": ["read a"],
      "gh api repos/x/y -f k=@b -F k=@a": ["read a"],
      "gh api /user --jq .env": [],
      "gh gist create a": ["read a"],
      "gh release upload v1 a#label": ["read a"],
    },
  },
  {
    names: ["hg", "svn", "jj"],
    options: { text: "-m --message, -r --rev --revision", read: "-F --file --logfile", folder: "--cwd" },
    writesWorkingFolder: true,
    examples: { "svn commit -m b a": ["guess commit", "guess a"] },
  },
];
