// Filters the rows that are already in the page. It never turns text into markup.
const PAGE = 100;
const FIRST_FIXES = 10;
const [search, kind, outcome, rule, matches, more] = ["search", "kind", "outcome", "rule", "matches", "more"].map(
  (id) => document.getElementById(id),
);
const [project, noFixes, moreFixes] = ["project", "no-fixes", "more-fixes"].map((id) => document.getElementById(id));
const fixes = [...document.querySelectorAll("#fixes tbody tr")];
const rows = [...document.querySelectorAll("#findings tbody tr")].map((row) => ({
  row,
  text: [...row.querySelectorAll("pre, small, code")].map((part) => part.textContent.toLowerCase()).join("\n"),
}));

function passes({ row: { dataset }, text }, words) {
  // A changed call has a second row as a deny or an ask, so changes show only when they are asked for.
  const wanted = kind.value ? dataset.kind === kind.value : rule.value || ["deny", "ask"].includes(dataset.kind);
  return (
    wanted &&
    (!project.value || dataset.project === project.value) &&
    (!outcome.value || dataset.outcome === outcome.value) &&
    (!rule.value || dataset.rule === rule.value) &&
    words.every((word) => text.includes(word))
  );
}

let limit = PAGE;

function show(most) {
  limit = most;
  const words = search.value.toLowerCase().split(/\s+/);
  let found = 0;
  for (const entry of rows) entry.row.hidden = !passes(entry, words) || ++found > limit;
  matches.textContent = found > limit ? `${limit} of ${found} calls` : `${found} ${found === 1 ? "call" : "calls"}`;
  more.hidden = found <= limit;
}

/** Counts and sorts the groups of asks for the chosen project. */
function showFixes(most) {
  const callsOf = ({ dataset }) =>
    Number(project.value ? (JSON.parse(dataset.projects)[project.value] ?? 0) : dataset.calls);
  const counted = fixes.map((row) => ({ row, calls: callsOf(row) })).sort((a, b) => b.calls - a.calls);
  for (const [index, { row, calls }] of counted.entries()) {
    row.cells[0].textContent = calls.toLocaleString("en");
    row.hidden = calls === 0 || index >= most;
    row.parentNode.append(row);
  }
  // What each rule ends is counted over all projects.
  for (const share of document.querySelectorAll("#fixes .share")) share.hidden = project.value !== "";
  const found = counted.filter(({ calls }) => calls > 0).length;
  noFixes.hidden = found > 0;
  moreFixes.hidden = found <= most;
}

project.addEventListener("input", () => showFixes(FIRST_FIXES));
moreFixes.addEventListener("click", () => showFixes(fixes.length));
showFixes(FIRST_FIXES);
for (const filter of [search, kind, outcome, rule, project]) filter.addEventListener("input", () => show(PAGE));
more.addEventListener("click", () => show(limit + 5 * PAGE));
for (const button of document.querySelectorAll("button[data-rule]")) {
  button.addEventListener("click", () => {
    search.value = kind.value = outcome.value = "";
    rule.value = button.dataset.rule;
    show(PAGE);
    document.getElementById("findings").scrollIntoView();
  });
}
show(PAGE);
