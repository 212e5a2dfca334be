// A section's slider fills its matrices and moves the line in its layer curves.
for (const slider of document.querySelectorAll(".slider input")) {
  const section = slider.closest("section");
  const layers = slider.dataset.layers.split(",").map(Number);
  const matrices = [...section.querySelectorAll(".matrix")].map((table) => ({
    cells: table.querySelectorAll("td:not(.corner)"),
    ...JSON.parse(table.dataset.stack),
  }));
  const show = () => {
    const position = slider.valueAsNumber;
    slider.parentElement.querySelector("output").textContent = layers[position];
    slider.ariaValueText = `layer ${layers[position]}`;
    for (const { cells, tenths, weak } of matrices) {
      cells.forEach((cell, index) => {
        const percent = tenths[position][index] / 10;
        const marked = percent >= 0 && weak[position][index] === 1;
        cell.textContent = percent < 0 ? "–" : percent.toFixed(0) + (marked ? "†" : "");
        cell.title = percent < 0 ? "" : `${percent.toFixed(1)}%${marked ? ", which does not beat its control" : ""}`;
        cell.dataset.value = percent < 0 ? "" : percent;
        cell.classList.toggle("weak", marked);
        cell.style.setProperty("--shade", Math.max(0, percent / 50 - 1));
      });
    }
    for (const cursor of section.querySelectorAll(".cursor")) {
      const moved = layers[position] - Number(cursor.closest(".chart").dataset.layer);
      cursor.setAttribute("transform", `translate(${moved * cursor.dataset.step} 0)`);
    }
  };
  slider.addEventListener("input", show);
  slider.parentElement.querySelector("button").addEventListener("click", () => { slider.value = slider.list.options[0].value; show(); });
  show();
}
