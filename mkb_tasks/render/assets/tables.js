// Sort a table by the column whose header is clicked. Missing figures go last either way, then the mean.
// A row that starts with ↳ stays under its own.
for (const table of document.querySelectorAll("table.sortable")) {
  const headers = [...table.tHead.lastElementChild.cells];
  headers.forEach((header, column) => header.addEventListener("click", () => {
    const first = header.classList.contains("text") || ["Rank", "Layer"].includes(header.textContent) ? "ascending" : "descending";
    const other = first === "ascending" ? "descending" : "ascending";
    const order = header.ariaSort === first ? other : first;
    headers.forEach((each) => each.removeAttribute("aria-sort"));
    header.ariaSort = order;
    const key = ({ cells }) => "value" in cells[column].dataset ? Number(cells[column].dataset.value) : cells[column].textContent;
    const rows = [];
    for (const row of table.tBodies[0].rows) {
      if (row.cells[0].textContent.startsWith("↳") && rows.length) rows.at(-1).push(row);
      else rows.push([key(row), row]);
    }
    const isMean = (row) => row.cells[0].textContent === "Mean";
    rows.sort(([a, one], [b, other]) => {
      if (isMean(one) || isMean(other)) return isMean(one) - isMean(other);
      if (Number.isNaN(a) || Number.isNaN(b)) return Number.isNaN(a) - Number.isNaN(b);
      const numbers = typeof a === "number" && typeof b === "number";
      const difference = numbers ? a - b : String(a).localeCompare(String(b), "en", { numeric: true });
      return order === "ascending" ? difference : -difference;
    });
    table.tBodies[0].append(...rows.flatMap(([, ...some]) => some));
  }));
}
