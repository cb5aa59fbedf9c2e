// What is handed on: the rows shown, on paper or as CSV, and the edits file.

const COLUMNS = [
  "kind",
  "id",
  "when",
  "until",
  "when_text",
  "when_basis",
  "summary",
  "status",
  "order_basis",
  "salience",
  "file",
  "page",
  "quote",
  "also_in",
  "conflicts",
  "waiting",
];
const CONFLICT_WORDS = { date: "The dates differ", order: "The orders differ", denial: "Stated and denied" };

function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** Each with how its order against the one before is known. A row that the reader dropped is not among them. */
function handedOn() {
  const kept = [...state.passed].filter((row) => !isDropped(row));
  return kept.map((row, place) => ({ row, order: place ? whyOrder(kept[place - 1], row).basis : "" }));
}

/** As formats/cells.py has it: a spreadsheet runs a cell that starts like a formula, unless an apostrophe is first. */
function csvCell(value) {
  const text = String(value ?? "").replace(/^(?=[\t\r]|\s*[-=+@＝＋－＠])/, "'");
  return /[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function csv() {
  const records = handedOn().map(({ row, order }) => {
    const [first] = row.mentions,
      others = unique(row.mentions.map(placeOf)).slice(1).join("; ");
    return [
      "event",
      row.id,
      row.when,
      row.until,
      row.whenText,
      row.basis,
      summaryOf(row),
      row.status,
      order,
      row.salience,
      first.source.file,
      first.page,
      first.quote,
      others,
      row.conflicts.join(" "),
      waitingOn(row)
        .map(({ edit }) => editInWords(edit))
        .join("; "),
    ];
  });
  // Without the byte order mark, Excel does not read it as UTF-8.
  return "\ufeff" + [COLUMNS, ...records].map((cells) => cells.map(csvCell).join(",") + "\r\n").join("");
}

function conflictCard(conflict, number, isLinked) {
  const sides = conflict.mentions.map((mention) => el("div.side", quotations([mention], isLinked)));
  const links = conflict.rows.map((row) =>
    el(
      "p.small",
      button(`Go to “${summaryOf(row)}”`, () => goToRow(row), ".link"),
    ),
  );
  return el(
    "article",
    { id: isLinked ? `conflict-${number}` : null, tabindex: -1 },
    el("h3", `${number}. ${CONFLICT_WORDS[conflict.kind] ?? "The sources disagree"}`),
    el("p", conflict.text),
    el("div.sides", sides),
    isLinked && links,
  );
}

function printedRow({ row, order }, place) {
  const notes = present([
    STATUS_WORDS[row.status],
    row.conflicts.map((number) => `conflict ${number}`),
    row.corrections.some(({ state }) => state === "applied") && "corrected",
    waitingOn(row)
      .filter(({ kind }) => kind !== "reword")
      .map((each) => `${waitingInWords(each)}, not yet applied`),
  ]);
  const firstInEach = row.mentions.filter(
    (mention, n) => row.mentions.findIndex((m) => m.source === mention.source) === n,
  );
  return el(
    "tr",
    el("td.quiet", String(place + 1)),
    el("td", capital(row.whenText) || "No date", row.basis && row.basis !== "stated" && el("i", ` (${row.basis})`)),
    el(
      "td",
      el("p", el("strong", summaryOf(row)), notes.length > 0 && ` [${notes.join("; ")}]`),
      quotations(firstInEach, false),
    ),
    el(order === "stated" ? "td" : "td.unsure", order),
  );
}

function drawPaper() {
  const kept = handedOn(),
    cited = new Set(kept.flatMap(({ row }) => row.mentions.map(({ source }) => source)));
  const disputes = unique(kept.flatMap(({ row }) => row.conflicts)).sort((a, b) => a - b);
  const waiting = corrections.all.filter(({ state }) => state === "waiting");
  fill(
    byId("paper"),
    el(
      "p.quiet",
      present([`${counted(kept.length, "row")} of ${rows.length.toLocaleString("en")}`, filters.inWords()]).join(" · "),
    ),
    el(
      "p.quiet.small",
      "A date or an order is stated if the text says so, inferred if it follows from what is sure, and " +
        "likely if it is a best guess. A date without a mark is stated. A row's order is against the row above.",
    ),
    kept.length > 0 &&
      el(
        "table",
        el(
          "thead",
          el(
            "tr",
            ["#", "When", "What happened, and its source", "Order"].map((name) => el("th", name)),
          ),
        ),
        el("tbody", kept.map(printedRow)),
      ),
    disputes.length > 0 && [
      el("h2", "Where the sources disagree"),
      disputes.map((n) => conflictCard(conflicts[n - 1], n, false)),
    ],
    waiting.length > 0 && [
      el("h2", "Corrections that wait for a new run"),
      el(
        "ul",
        waiting.map(({ edit }) => el("li", editInWords(edit))),
      ),
    ],
    cited.size > 0 && [
      el("h2", "Sources"),
      el(
        "ul",
        documents
          .filter((source) => cited.has(source))
          .map(({ file, written }) => el("li", file, written && `, dated ${written}`)),
      ),
    ],
  );
}
