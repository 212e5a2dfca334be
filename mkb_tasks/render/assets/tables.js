// Sort a table by the column whose header is clicked. Missing figures go last either way.
for (const table of document.querySelectorAll("table.sortable")) {
  const headers = [...table.tHead.lastElementChild.cells];
  headers.forEach((header, column) => header.addEventListener("click", () => {
    const first = header.classList.contains("text") ? "ascending" : "descending";
    const other = first === "ascending" ? "descending" : "ascending";
    const order = header.ariaSort === first ? other : first;
    headers.forEach((each) => each.removeAttribute("aria-sort"));
    header.ariaSort = order;
    const key = ({ cells }) => "value" in cells[column].dataset ? Number(cells[column].dataset.value) : cells[column].textContent;
    const rows = [...table.tBodies[0].rows].map((row) => [key(row), row]);
    rows.sort(([a], [b]) => {
      if (Number.isNaN(a) || Number.isNaN(b)) return Number.isNaN(a) - Number.isNaN(b);
      const numbers = typeof a === "number" && typeof b === "number";
      const difference = numbers ? a - b : String(a).localeCompare(String(b), "en", { numeric: true });
      return order === "ascending" ? difference : -difference;
    });
    table.tBodies[0].append(...rows.map(([, row]) => row));
  }));
}
