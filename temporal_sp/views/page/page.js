
// The view. A user's words reach the page only as text nodes.

const data = JSON.parse(byId("data").textContent);
const state = { chosen: NONE, threshold: 0 };
const graph = { nodes: data.nodes, rank: data.rank, instants: data.instants, edges: data.edges };

// Each group of `relationsTo`: the column that lists it, and its words there.
const GROUPS = {
  before: ["before", ""],
  earlier: ["before", "starts earlier"],
  same: ["during", "same time"],
  inside: ["during", "within it"],
  around: ["during", "spans it"],
  together: ["during", "same start"],
  overlaps: ["during", "overlaps"],
  after: ["after", ""],
  later: ["after", "starts later"],
  unknown: ["unknown", ""],
};
const COLUMNS = { before: "Before", during: "During", after: "After" };
const ROWS_FOR_OVERVIEW = 40;

function byId(id) {
  return document.getElementById(id);
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function stretch(shape, from, to) {
  shape.style.left = `${100 * from}%`;
  shape.style.width = `${100 * Math.max(to - from, 0)}%`;
  return shape;
}

function isPartial({ group }) {
  return group === "earlier" || group === "later";
}

function dateOf(node) {
  return data.nodes[node].dates.findLast(([threshold]) => threshold <= state.threshold)[1];
}

const marks = new Map([...document.querySelectorAll("#text mark")].map((mark) => [+mark.dataset.node, mark]));
const rows = data.nodes.map((node, number) => {
  const [range, core, when] = [element("span", "range"), element("span", "solid"), element("span", "when")];
  const label = element("span", "label", element("bdi", "words", node.words), when);
  const row = element("div", `row ${node.kind}`, label, element("span", "track", range, core));
  row.id = `row-${number}`;
  row.dataset.node = number;
  row.setAttribute("role", "option");
  return { row, range, core, when };
});

function drawAxis(places) {
  const [axis, bands] = [byId("axis"), byId("bands")];
  axis.replaceChildren();
  bands.replaceChildren();
  const dated = new Map();
  data.nodes.forEach((node, number) => {
    const { from, coreFrom, coreTo, to } = places[number];
    if (node.axis && from === coreFrom && to === coreTo) dated.set(`${from} ${to}`, { node, from, to });
  });
  const lanes = Array.from({ length: axis.clientWidth < 300 ? 2 : 3 }, () => []);
  const first = (a, b) => b.node.created - a.node.created || b.to - b.from - (a.to - a.from);
  for (const { node, from, to } of [...dated.values()].sort(first)) {
    bands.append(stretch(element("span", node.created ? "band created" : "band"), from, to));
    const label = element("span", "date", node.axis);
    const tick = stretch(element("span", "tick"), from, to);
    axis.append(label, tick);
    const [width, scale] = [label.offsetWidth, axis.clientWidth];
    const left = Math.max(Math.min((scale * (from + to) - width) / 2, scale - width), 0);
    const taken = [Math.min(left, scale * from), Math.max(left + width, scale * to)];
    const lane = lanes.findIndex((spans) => spans.every(([a, b]) => b <= taken[0] + 1 || taken[1] <= a + 1));
    if (lane === NONE) {
      label.remove();
      tick.remove();
      continue;
    }
    lanes[lane].push(taken);
    label.style.left = `${left}px`;
    for (const part of [label, tick]) part.style.setProperty("--lane", lane);
  }
  axis.style.setProperty("--lanes", Math.max(lanes.filter((spans) => spans.length).length, 1));
}

function drawTimeline() {
  const places = layout(graph, state.chosen);
  rows.forEach(({ row, range, core, when }, node) => {
    const { from, coreFrom, coreTo, to } = places[node];
    stretch(range, from, to);
    stretch(core, coreFrom, coreTo);
    range.classList.toggle("open-left", from === 0);
    range.classList.toggle("open-right", to === 1);
    range.classList.toggle("known-start", from === coreFrom);
    range.classList.toggle("known-end", to === coreTo);
    // Writing the same words again would have every row laid out anew.
    if (when.textContent !== dateOf(node)) when.textContent = dateOf(node);
    row.title = [data.nodes[node].context, dateOf(node)].filter(Boolean).join("\n");
  });
  drawAxis(places);
}

// The links of the chosen node that the slider leaves, worded from its side.
function ownLinks() {
  return data.links
    .filter(([source, target, , percent]) => percent >= state.threshold && [source, target].includes(state.chosen))
    .map(([source, target, relation, percent]) => {
      const turned = target === state.chosen;
      return { node: turned ? source : target, phrase: data.phrases[relation][+turned], percent };
    });
}

function entry(node, note, percent, inferred) {
  const figure = [inferred ? "inferred" : "", percent < CERTAIN ? `${percent}%` : ""].filter(Boolean).join(" ");
  const words = element("bdi", "words", data.nodes[node].words);
  const button = element("button", "entry", words, element("span", "note", note), element("span", "figure", figure));
  button.dataset.node = node;
  button.tabIndex = -1;
  button.title = data.nodes[node].context;
  if (inferred && percent < CERTAIN) button.title += "\nThe figure is that of the weakest link in the best chain.";
  return button;
}

function column(name, title, entries) {
  const heading = element("h3", "", `${title} `, element("span", "quiet", `${entries.length}`));
  const list = element("div", "entries");
  for (const item of entries) list.append(item);
  if (entries.length) entries[0].tabIndex = 0;
  return element("div", `column ${name}`, heading, list);
}

function drawDetails(relations) {
  const node = data.nodes[state.chosen];
  const links = ownLinks();
  const direct = new Map(links.map((link) => [link.node, link.percent]));
  const members = (name) => data.rows.filter((n) => n !== state.chosen && GROUPS[relations[n].group][0] === name);
  const described = (n) => {
    const { group, percent } = relations[n];
    return entry(n, GROUPS[group][1], direct.get(n) ?? percent, !direct.has(n));
  };
  const clearest = (a, b) => isPartial(relations[a]) - isPartial(relations[b]) || direct.has(b) - direct.has(a);
  const columns = data.consistent
    ? Object.entries(COLUMNS).map(([name, title]) => column(name, title, members(name).sort(clearest).map(described)))
    : [column("links", "Links", links.map((link) => entry(link.node, link.phrase, link.percent, false)))];
  const clear = element("button", "clear", "Clear");
  clear.addEventListener("click", () => choose(NONE));
  const title = element("h2", "", element("bdi", "", node.words));
  const about = element("span", "quiet", [node.id, dateOf(state.chosen)].filter(Boolean).join(" · "));
  const unknown = data.consistent ? members("unknown").length : 0;
  const rest = unknown ? [element("p", "quiet", `Order unknown against ${unknown} more.`)] : [];
  const heading = element("div", "bar-title", title, about, clear);
  byId("chosen").replaceChildren(heading, element("div", "columns", ...columns), ...rest);
  const counts = columns.map((part) => part.firstChild.textContent);
  byId("status").textContent = [node.words, dateOf(state.chosen), ...counts].filter(Boolean).join(". ");
}

function draw() {
  const relations = state.chosen === NONE ? null : relationsTo(graph, state.chosen);
  const linked = new Set(data.consistent ? [] : ownLinks().map((link) => link.node));
  rows.forEach(({ row }, node) => {
    let side = relations && !linked.has(node) ? GROUPS[relations[node].group][0] : "";
    if (node === state.chosen) side = "chosen";
    row.dataset.side = side;
    row.setAttribute("aria-selected", node === state.chosen);
    if (!marks.has(node)) return;
    marks.get(node).dataset.side = side;
    marks.get(node).classList.toggle("partly", !!relations && isPartial(relations[node]));
  });
  if (relations) byId("rows").setAttribute("aria-activedescendant", `row-${state.chosen}`);
  else byId("rows").removeAttribute("aria-activedescendant");
  byId("related").disabled = !relations;
  byId("hint").hidden = !!relations;
  byId("chosen").hidden = !relations;
  if (relations) drawDetails(relations);
  drawTimeline();
}

// Scroll only the pane itself: scrollIntoView would also move a notebook around the page.
function reveal(item, pane, covered) {
  if (!item) return;
  const [box, frame] = [item.getBoundingClientRect(), pane.getBoundingClientRect()];
  if (box.top < frame.top + covered || box.bottom > frame.bottom) {
    pane.scrollTop += (box.top + box.bottom - frame.top - covered - frame.bottom) / 2;
  }
}

function choose(node) {
  const focusGoes = byId("chosen").contains(document.activeElement);
  state.chosen = node;
  draw();
  reveal(marks.get(node), byId("text"), 0);
  reveal(rows[node]?.row, byId("chart"), byId("head").offsetHeight);
  if (focusGoes) byId("rows").focus({ preventScroll: true });
}

// The place that a key moves to in a list, or undefined for other keys.
function moved(event, place, length) {
  const steps = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1, PageDown: 10, PageUp: -10 };
  const step = { ...steps, Home: -length, End: length, ...(place === NONE && { Enter: 1, " ": 1 }) }[event.key];
  if (!step || !length || event.altKey || event.ctrlKey || event.metaKey) return undefined;
  event.preventDefault();
  return Math.max(0, Math.min(place + step, length - 1));
}

function filter() {
  state.threshold = +byId("threshold").value;
  graph.edges = data.edges.filter((edge) => edge[3] >= state.threshold);
  const left = data.links.filter((link) => link[3] >= state.threshold).length;
  byId("shown").textContent = `${state.threshold}% · ${left.toLocaleString("en")} left`;
  draw();
}

const ORDERS = { text: () => [...marks.keys()], rows: () => data.rows.filter((node) => rows[node].row.offsetParent) };
for (const pane in ORDERS) {
  byId(pane).addEventListener("keydown", (event) => {
    const order = ORDERS[pane]();
    const place = moved(event, order.indexOf(state.chosen), order.length);
    if (place !== undefined) choose(order[place]);
  });
}
byId("chosen").addEventListener("keydown", (event) => {
  const entries = event.target.matches(".entry") ? [...event.target.parentNode.children] : [];
  entries[moved(event, entries.indexOf(event.target), entries.length)]?.focus();
});
document.addEventListener("keydown", (event) => event.key === "Escape" && choose(NONE));
document.addEventListener("click", (event) => {
  const node = event.target.closest("[data-node]")?.dataset.node;
  if (node !== undefined) choose(+node === state.chosen ? NONE : +node);
});
byId("threshold").addEventListener("input", filter);
for (const option of ["related", "overview"]) {
  byId(option).addEventListener("change", (event) => {
    byId("chart").classList.toggle(option, event.target.checked);
    choose(state.chosen);
  });
}
window.addEventListener("resize", drawTimeline);

byId("rows").append(...data.rows.map((node) => rows[node].row));
byId("related-option").hidden = !data.consistent;
byId("overview-option").hidden = data.nodes.length < ROWS_FOR_OVERVIEW || !data.consistent;
byId("filter").hidden = data.links.every((link) => link[3] === CERTAIN);
document.body.classList.toggle("contradictory", !data.consistent);
if (!data.consistent) byId("timeline-title").textContent = "Events and times, in the order of the text";
if (!data.nodes.length) byId("hint").replaceChildren(element("p", "", "This document has no events or times."));
filter();
