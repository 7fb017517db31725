"use strict";
const table = document.querySelector("#marks");
const headings = [...table.tHead.rows[0].cells];
const rows = [...table.tBodies[0].rows];
const search = document.querySelector("#search");
const group = document.querySelector("#group");

// Letter case and accents are ignored, so "δειγμα" finds "Δείγμα".
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toUpperCase();
const textOf = (row) => [row.dataset.words, ...[...row.cells].map((cell) => cell.textContent)].join(" ");
const texts = new Map(rows.map((row) => [row, folded(textOf(row))]));

function filter() {
  const words = folded(search.value).split(/\s+/);
  for (const row of rows) {
    const inGroup = !group.value || row.dataset.groups.split(" ").includes(group.value);
    row.hidden = !(inGroup && words.every((word) => texts.get(row).includes(word)));
  }
  const shown = rows.filter((row) => !row.hidden).length;
  document.querySelector("#shown").value = `Showing ${shown} of ${rows.length}`;
}

function sortBy(heading, order) {
  const direction = order === "descending" ? -1 : 1;
  for (const other of headings) other.ariaSort = null;
  heading.ariaSort = direction > 0 ? "ascending" : "descending";
  const compare = "numeric" in heading.dataset ? (a, b) => a - b : new Intl.Collator([], { numeric: true }).compare;
  const keyed = rows.map((row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, key: cell.dataset.value ?? cell.textContent.trim() };
  });
  // A blank is not a zero: it stays at the bottom in both directions.
  keyed.sort((a, b) => !a.key - !b.key || direction * compare(a.key, b.key));
  table.tBodies[0].replaceChildren(...keyed.map(({ row }) => row));
}

// The address holds the view, so that it outlasts a reload, and a visit to a student's page.
function changed() {
  filter();
  const sorted = headings.find((heading) => heading.ariaSort);
  const view = { search: search.value, show: group.value, sort: sorted?.cellIndex, order: sorted?.ariaSort };
  const chosen = Object.entries(view).filter(([, value]) => (value ?? "") !== "");
  history.replaceState(null, "", `?${new URLSearchParams(chosen)}${location.hash}`);
}

function restore() {
  const view = new URLSearchParams(location.search);
  search.value = view.get("search") ?? "";
  group.value = view.get("show") ?? "";
  if (group.selectedIndex < 0) group.value = ""; // since a regrade, nobody makes that mistake
  const sorted = headings[view.get("sort")];
  if (sorted) sortBy(sorted, view.get("order"));
  filter();
}

for (const heading of headings) {
  heading.querySelector("button").addEventListener("click", () => {
    sortBy(heading, heading.ariaSort === "ascending" ? "descending" : "ascending");
    changed();
  });
}
for (const button of document.querySelectorAll("[data-show]")) {
  button.addEventListener("click", () => {
    search.value = "";
    group.value = button.dataset.show;
    changed();
    document.querySelector("#students").scrollIntoView();
    group.focus();
  });
}
search.addEventListener("input", changed);
group.addEventListener("change", changed);

// Back from a student's page, the keyboard carries on from the link that led there.
const links = [...document.links];
document.addEventListener("click", ({ target }) => {
  const link = target.closest("a:not([href^='#'])");
  if (link) history.replaceState({ link: links.indexOf(link) }, "");
});
window.addEventListener("pageshow", () => links[history.state?.link]?.focus());

document.querySelector(".controls").hidden = false;
restore();
