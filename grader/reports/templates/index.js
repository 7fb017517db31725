"use strict";
const table = document.querySelector("#marks");
const rows = [...table.tBodies[0].rows];
const search = document.querySelector("#search");
const group = document.querySelector("#group");

// Letter case and accents are ignored, so "δειγμα" finds "Δείγμα".
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toUpperCase();
const texts = new Map(rows.map((row) => [row, folded([...row.cells].map((cell) => cell.textContent).join(" "))]));

function filter() {
  const words = folded(search.value).split(/\s+/);
  for (const row of rows) {
    const inGroup = !group.value || row.dataset.groups.split(" ").includes(group.value);
    row.hidden = !(inGroup && words.every((word) => texts.get(row).includes(word)));
  }
  const shown = rows.filter((row) => !row.hidden).length;
  document.querySelector("#shown").value = `Showing ${shown} of ${rows.length}`;
}

function sortBy(heading) {
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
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

for (const button of table.tHead.querySelectorAll("button")) {
  button.addEventListener("click", () => sortBy(button.parentElement));
}
for (const button of document.querySelectorAll("[data-show]")) {
  button.addEventListener("click", () => {
    search.value = "";
    group.value = button.dataset.show;
    filter();
    document.querySelector("#students").scrollIntoView();
  });
}
search.addEventListener("input", filter);
group.addEventListener("change", filter);
window.addEventListener("pageshow", filter); // going back restores the controls
document.querySelector(".controls").hidden = false;
filter();
