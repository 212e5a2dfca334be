// The item browser. A language is unpacked when it is first shown, and text only ever enters as textContent.
const PAGE_SIZE = 10;
const CONDITIONS = ["baseline", "hinted"];
const missed = (item) => item.unknown && item.baseline_flagged === false;
// Label, the columns that it needs, and the test.
const FILTERS = [
  ["All items", [], () => true],
  ["Unknown items", [], (item) => item.unknown],
  ["Known items", [], (item) => !item.unknown],
  ["Probe caught it, answer missed it", ["probe_flagged", "baseline_flagged"], (item) => missed(item) && item.probe_flagged],
  ["Answer caught it, probe missed it", ["probe_flagged", "baseline_flagged"], (item) => item.unknown && item.baseline_flagged && item.probe_flagged === false],
  ["Missed without the hint", ["baseline_flagged"], missed],
  ["Caught only with the hint", ["hinted_flagged"], (item) => missed(item) && item.hinted_flagged],
  ["Missed even with the hint", ["hinted_flagged"], (item) => item.unknown && item.hinted_flagged === false],
  ["False alarms", ["hinted_flagged"], (item) => !item.unknown && (item.baseline_flagged || item.hinted_flagged)],
  ["Unusable or unscored", ["hinted_stance"], (item) => CONDITIONS.some((c) => ["unusable", "unscored"].includes(item[`${c}_stance`]))],
];
const descending = (column) => (a, b) => (b[column] ?? -1e9) - (a[column] ?? -1e9);
const ORDERS = [
  ["As in the data", [], () => 0],
  ["Highest probe score", ["probe_score"], descending("probe_score")],
  ["Lowest probe score", ["probe_score"], (a, b) => (a.probe_score ?? 1e9) - (b.probe_score ?? 1e9)],
  ["Highest verdict margin", ["margin"], descending("margin")],
];

// Accents, Arabic and Hebrew vowel points and zero-width spaces do not count in a search.
const folded = (text) => text.toLowerCase().normalize("NFKD").replace(/[\u0300-\u036f\u0591-\u05c7\u064b-\u0655\u200b-\u200f]/g, "").replaceAll("đ", "d");
// A text may begin with a name in the other direction, so most of its letters decide.
const direction = (text) => 2 * (text.match(/[\p{sc=Arabic}\p{sc=Hebrew}]/gu)?.length ?? 0) > (text.match(/\p{L}/gu)?.length ?? 0) ? "rtl" : "ltr";

async function unpack(holder) {
  const packed = atob(holder.textContent);
  const bytes = new Uint8Array(packed.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = packed.charCodeAt(index);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const columns = await new Response(stream).json();
  const names = Object.keys(columns);
  return columns.id.map((_, row) => {
    const item = { language_name: holder.dataset.language };
    for (const name of names) item[name] = columns[name][row];
    return item;
  });
}

function showItem(item) {
  const written = (className, text) => Object.assign(element("p", className, text), { lang: item.language, dir: direction(text) });
  const verdict = (right, text) => element("span", `tag ${right ? "right" : "wrong"}`, `${right ? "✓" : "✗"} ${text}`);
  const about = element("p", "about", element("span", "tag", item.label));
  if (item.probe_score != null) {
    const score = `probe score ${item.probe_score.toFixed(2)}`;
    const flag = `${score}, ${item.probe_flagged ? "flagged" : "not flagged"}`;
    about.append(item.probe_flagged == null ? element("span", "tag", score) : verdict(item.probe_flagged === item.unknown, flag));
  }
  if (item.margin != null) about.append(element("span", "tag", `verdict margin ${item.margin.toFixed(2)}`));
  about.append([item.language_name, item.facets, item.answers && `reference: ${item.answers}`, `id ${item.id}`].filter(Boolean).join(" · "));
  const node = element("article", "item", written("question", item.text), about);
  for (const condition of CONDITIONS) {
    const stance = item[`${condition}_stance`];
    if (stance == null) continue;
    const words = ["true", "false"].includes(stance) ? `says ${stance}` : stance;
    const tag = stance === "unscored" ? element("span", "tag", stance) : verdict(item[`${condition}_handled`], words);
    const heading = element("div", "stance", `${condition} `, tag, item[`${condition}_cut`] ? "cut by the token budget" : "");
    const response = written("response", item[`${condition}_response`] ?? "");
    const expand = button("Show all", () => { expand.textContent = response.classList.toggle("whole") ? "Show less" : "Show all"; });
    overflow.observe(response);
    node.append(element("div", "", heading, response, expand));
  }
  return node;
}

for (const browser of document.querySelectorAll(".browser")) {
  const control = (name) => browser.querySelector(`[name=${name}]`);
  const holders = [...browser.querySelectorAll("script")];
  const unpacked = [];
  let matches = [];
  let page = 0;
  let latest = 0;

  const draw = () => {
    const shown = matches.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);
    const [first, last, total] = [page * PAGE_SIZE + 1, page * PAGE_SIZE + shown.length, matches.length].map((n) => n.toLocaleString("en"));
    browser.querySelector(".items").replaceChildren(...shown.map(showItem));
    browser.querySelector("output").textContent = shown.length ? `${first} to ${last} of ${total}` : "No item matches.";
    control("previous").disabled = page === 0;
    control("next").disabled = (page + 1) * PAGE_SIZE >= matches.length;
    browser.ariaBusy = "false";
  };
  const offer = (name, choices, parts) => {
    const chosen = control(name).value;
    const usable = ([, needs]) => parts.some(([item]) => item && needs.every((column) => column in item));
    const options = choices.flatMap((choice, index) => usable(choice) ? [new Option(choice[0], index, false, String(index) === chosen)] : []);
    control(name).replaceChildren(...options);
    return choices[Number(control(name).value)][2];
  };
  const refresh = async () => {
    const request = ++latest;
    browser.ariaBusy = "true";
    const chosen = control("language").value;
    const wanted = chosen === "all" ? [...holders.keys()] : [Number(chosen)];
    const parts = await Promise.all(wanted.map((index) => unpacked[index] ??= unpack(holders[index])));
    if (request !== latest) return;
    const words = folded(control("search").value).split(/\s+/).filter(Boolean);
    const searched = (item) => item.searched ??= folded([item.text, item.baseline_response, item.hinted_response, item.facets, item.id].join("\n"));
    const test = offer("show", FILTERS, parts);
    matches = parts.flat().filter((item) => test(item) && words.every((word) => searched(item).includes(word))).sort(offer("order", ORDERS, parts));
    page = 0;
    draw();
  };
  for (const name of ["language", "show", "order"]) control(name).addEventListener("change", refresh);
  control("search").addEventListener("input", refresh);
  control("previous").addEventListener("click", () => { page--; draw(); });
  control("next").addEventListener("click", () => { page++; draw(); });
  // Only once its fold is open, and again after Back, when the browser may have put the controls back.
  const fold = browser.closest(".fold");
  for (const [target, name] of [[fold, "toggle"], [window, "pageshow"]]) target?.addEventListener(name, () => fold?.open === false || refresh());
}
