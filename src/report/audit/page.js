// Filters the rows that are already in the page. It never turns text into markup.
const PAGE = 100;
const [search, kind, outcome, rule, matches, more] = ["search", "kind", "outcome", "rule", "matches", "more"].map(
  (id) => document.getElementById(id),
);
const rows = [...document.querySelectorAll("#findings tbody tr")].map((row) => ({
  row,
  text: [...row.querySelectorAll("pre, small, code")].map((part) => part.textContent.toLowerCase()).join("\n"),
}));

function passes({ row: { dataset }, text }, words) {
  // A changed call has a second row as a deny or an ask, so changes show only when they are asked for.
  const wanted = kind.value ? dataset.kind === kind.value : rule.value || ["deny", "ask"].includes(dataset.kind);
  return (
    wanted &&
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

for (const filter of [search, kind, outcome, rule]) filter.addEventListener("input", () => show(PAGE));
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
