// The page's state, and what the reader's actions do to it.

const state = { passed: new Set(), chosen: null, compared: null, cameFrom: null };
const narrow = matchMedia("(max-width: 899px)");
const STATE_WORDS = { waiting: "waiting", applied: "applied", skipped: "skipped: its words are gone" };

function showView(name) {
  document.body.dataset.view = name;
  for (const tab of document.querySelectorAll("nav button"))
    tab.ariaCurrent = tab.dataset.view === name ? "page" : null;
  if (name === "chronology") drawOverview([...state.passed]);
}

function filter() {
  const { passed, hidden } = filters.apply();
  state.passed = new Set(passed);
  if (!state.passed.has(state.chosen)) state.chosen = sourcePane.cited = null;
  byId("shown").textContent = `${passed.length.toLocaleString("en")} of ${counted(rows.length, "event")}`;
  Object.assign(byId("show-all"), { hidden: !hidden, textContent: `Show ${hidden.toLocaleString("en")} more` });
  byId("reset").hidden = filters.areAsOpened;
  drawOverview(passed);
  chronology.draw();
  sourcePane.mark();
}

/** The row that was pressed keeps its place on the screen, though another may close above it. */
function choose(row, mention) {
  const pressed = row ?? state.chosen,
    top = () => chronology.headOf(pressed)?.getBoundingClientRect().top;
  const before = top();
  state.chosen = row;
  chronology.redraw();
  scrollBy(0, top() - before || 0);
  chronology.focus(pressed);
  sourcePane.show(
    mention ?? row?.mentions.find(({ source }) => source === sourcePane.source) ?? row?.mentions[0],
    !mention,
  );
}

function goToRow(row, mention) {
  showView("chronology");
  choose(row, mention);
  chronology.focus(row, "center");
}

function goToSource(mention, from) {
  if (narrow.matches) {
    state.cameFrom = { view: document.body.dataset.view, element: from, scroll: scrollY };
    showView("source");
    scrollTo(0, byId("panes").offsetTop);
  }
  sourcePane.show(mention);
  (sourcePane.words.find((word) => word.mention === mention) ?? byId("text")).focus({ preventScroll: true });
}

function goBack() {
  const { view = "chronology", element, scroll = 0 } = state.cameFrom ?? {};
  showView(view);
  scrollTo(0, scroll);
  (element ?? chronology.stop)?.focus({ preventScroll: true });
  state.cameFrom = null;
}

function goToConflict(number) {
  showView("conflicts");
  byId(`conflict-${number}`).focus();
}

function compare(row) {
  state.compared = row;
  byId("comparing").hidden = !row;
  if (row) {
    unfolded.add("order");
    fill(byId("comparing").firstChild, "Choose any other row to compare with ", el("q", summaryOf(row)));
    say("");
  }
  choose(row ? null : state.chosen);
}

function say(text, canUndo = false) {
  const toast = byId("toast");
  toast.firstChild.textContent = text;
  toast.lastChild.hidden = !canUndo;
  clearTimeout(toast.timer);
  if (text) toast.timer = setTimeout(() => toast.contains(document.activeElement) || say(""), 10000);
}

function correct(kind, cited, more) {
  byId("dialog").close();
  corrections.add(kind, cited, more);
  corrected("Noted. It waits under Corrections for the next run.", true);
}

function withdraw({ key }) {
  corrections.change(null, [key]);
  corrected("The correction is removed.", true);
}

function undo() {
  if (!corrections.log.length) return;
  corrections.undo();
  corrected("Undone.", false);
}

function corrected(message, canUndo) {
  drawCorrections();
  chronology.redraw();
  if (document.body.dataset.view === "corrections") document.querySelector("nav [aria-current]").focus();
  else chronology.focus(state.chosen);
  say(message, canUndo);
}

function drawCorrections() {
  const { all, withdrawn, waiting } = corrections;
  byId("edit-count").textContent = waiting ? `${waiting} waiting` : all.length || "";
  fill(
    byId("waiting"),
    waiting
      ? [
          `${counted(waiting, "correction")} still ${waiting === 1 ? "waits" : "wait"} for a new run. No row moves until then. `,
          "Export the file, and make this page again with ",
          el("code", "tsp timeline … --edits edits.json"),
          ".",
        ]
      : all.length
        ? "Nothing is waiting: this page was made with all of these."
        : "None yet. Open a row to set its date or its order, or to merge, split, reword or drop it.",
  );
  byId("unsaved").hidden = corrections.isKept || !waiting;
  byId("export-edits").disabled = !all.length && !waiting;
  byId("undo").disabled = !corrections.log.length;
  fill(
    byId("edit-list"),
    all.map((each) =>
      el(
        "li",
        editInWords(each.edit),
        " ",
        el(`span.tag.${each.state}`, STATE_WORDS[each.state]),
        " ",
        each.rows[0] && button("Show", () => goToRow(each.rows[0]), ".link"),
        " ",
        button("Remove", () => withdraw(each), ".link"),
      ),
    ),
    withdrawn.map((edit) => el("li", el("s", editInWords(edit)), " ", el("span.tag.waiting", "removed · waiting"))),
  );
}

function onKey(event) {
  if (byId("dialog").open || event.target.matches("input, select")) return;
  if (event.key === "z" && (event.ctrlKey || event.metaKey)) undo();
  else if (event.key === "Escape" && document.body.dataset.view === "source") goBack();
  else if (event.key === "Escape") state.chosen ? choose(null) : compare(null);
  else if (event.key === "/") {
    event.preventDefault();
    showView("chronology");
    byId("search").focus();
  }
}

function start() {
  corrections.load();
  byId("facts").textContent = present([
    rows.length ? counted(rows.length, "event") : "No events",
    conflicts.length > 0 && counted(conflicts.length, "conflict"),
    data.leftOut > 0 && `${data.leftOut.toLocaleString("en")} more left out when the page was made`,
  ]).join(" · ");
  byId("filters").hidden = byId("summary").hidden = byId("keys").hidden = byId("export-csv").disabled = !rows.length;
  byId("conflict-count").textContent = conflicts.length || "";
  fill(
    byId("conflict-list"),
    conflicts.length
      ? conflicts.map((conflict, place) => conflictCard(conflict, place + 1, true))
      : el("p", "No disagreement was found on a date, on an order, or on whether something happened."),
  );
  for (const tab of document.querySelectorAll("nav button")) {
    tab.onclick = () => {
      showView(tab.dataset.view);
      if (tab.dataset.view === "source") sourcePane.show(sourcePane.cited);
    };
  }
  byId("filters").oninput = filter;
  byId("filters").onsubmit = (event) => event.preventDefault();
  const refilter = (change) => () => (change(), filter(), chronology.stop?.focus({ preventScroll: true }));
  byId("reset").onclick = refilter(() => filters.reset());
  byId("show-all").onclick = refilter(() => (byId("status").value = byId("importance").value = ""));
  byId("export-csv").onclick = () => download("timeline.csv", "text/csv", csv());
  byId("export-edits").onclick = () => download("edits.json", "application/json", corrections.file());
  byId("print").onclick = () => print();
  byId("back").onclick = goBack;
  byId("undo").onclick = byId("toast").lastChild.onclick = undo;
  byId("comparing").lastChild.onclick = () => compare(null);
  addEventListener("keydown", onKey);
  addEventListener("beforeprint", drawPaper);
  addEventListener("afterprint", () => fill(byId("paper")));
  addEventListener("resize", () => drawOverview([...state.passed]));
  // Another tab has the same page open.
  addEventListener(
    "storage",
    ({ key }) => key === STORE && (corrections.load(), drawCorrections(), chronology.redraw()),
  );
  narrow.onchange = () => document.body.dataset.view === "source" && showView("chronology");
  drawCorrections();
  filters.start();
  chronology.start();
  sourcePane.start();
  showView("chronology");
  filter();
}

start();
