// Folds, the contents list, and saving what the page shows.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function button(label, action) {
  return Object.assign(element("button", "", label), { type: "button", onclick: action });
}

function save(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(element("a", ""), { href, download: name.replace(/[^\w.-]+/g, "_") }).click();
}

// A matrix is saved as it is shown, at the slider's layer.
const rowsOf = (table) => table.dataset.rows ? JSON.parse(table.dataset.rows) : [...table.rows].map(
  (row) => [...row.cells].map((cell) => cell.dataset.value ? Number(cell.dataset.value) : cell.textContent.replace(/^[=+@-]/, "'$&")));
const asCsv = (table) => rowsOf(table).map(
  (row) => row.map((cell) => typeof cell === "string" ? `"${cell.replaceAll('"', '""')}"` : cell).join(",")).join("\r\n");
const asTabbed = (table) => rowsOf(table).map(
  (row) => row.map((cell) => String(cell ?? "").replace(/\s+/g, " ").replace(/^"/, "'$&")).join("\t")).join("\n");

const overflow = new ResizeObserver((entries) => entries.forEach(
  ({ target }) => target.classList.toggle("cut", target.scrollWidth > target.clientWidth + 1 || target.scrollHeight > target.clientHeight + 1)));
for (const holder of document.querySelectorAll(".scroll")) {
  const table = holder.querySelector("table");
  const tools = table ? [
    button("Save CSV", () => save(`${table.dataset.name}.csv`, "text/csv", `\ufeff${asCsv(table)}\r\n`)),
    button("Copy", () => navigator.clipboard.writeText(asTabbed(table))),
  ] : [button("Save SVG", () => save(`${holder.dataset.name}.svg`, "image/svg+xml", new XMLSerializer().serializeToString(holder.firstElementChild)))];
  const figure = element("div", "figure");
  holder.replaceWith(figure);
  figure.append(holder, element("div", "tools", ...tools, element("span", "more", "scroll for more →")));
  overflow.observe(holder);
}

// Cells of two lines and headers of two rows would paste out of line, so a selection of cells copies its table.
document.addEventListener("copy", (event) => {
  const around = getSelection().rangeCount ? getSelection().getRangeAt(0).commonAncestorContainer : null;
  if (!around?.matches?.(".figure, .scroll, table, thead, tbody, tr")) return;
  const table = around.closest(".figure").querySelector("table");
  if (!table) return;
  event.clipboardData.setData("text/plain", asTabbed(table));
  event.preventDefault();
});

for (const fold of document.querySelectorAll(".fold")) {
  fold.addEventListener("toggle", () => document.querySelector(`[data-group=${fold.id}]`)?.toggleAttribute("hidden", !fold.open));
}
function reveal(hash) {
  const target = hash && document.getElementById(hash.slice(1));
  target?.closest?.(".fold")?.toggleAttribute("open", true);
  target?.scrollIntoView?.();
}
document.querySelector("nav")?.addEventListener("click", ({ target }) => reveal(target.hash));
reveal(location.hash);
