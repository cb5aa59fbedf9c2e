// Which rows are shown.

const DATE_HELP = "Write a date as 2024, 2024-03, 2024-03-04 or 2024-03-04 14:30.";
const FILTERS = ["search", "from", "to", "document", "status", "importance"];
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("’", "'").toLowerCase();

/** In seconds. Date.UTC would take the year 79 for 1979. */
function secondsAt(year, month = 1, day = 1, hour = 0, minute = 0, second = 0) {
  return new Date(0).setUTCFullYear(year, month - 1, day) / 1000 + 3600 * hour + 60 * minute + second;
}

/** The first second of a date as it is typed, and the one after its last; null if it is no date. */
function spanOf(text) {
  const match = /^(\d{4})(?:-(\d\d)(?:-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d))?)?)?)?$/.exec(text);
  if (!match || match[1] === "0000") return null;
  const parts = match.slice(1).filter(Boolean).map(Number),
    start = secondsAt(...parts);
  const isReal = new Date(start * 1000).toISOString().startsWith(text.replace(" ", "T"));
  return isReal ? [start, secondsAt(...parts.with(-1, parts.at(-1) + 1))] : null;
}

/** As for --since and --until: a row with a bound on one side only is kept if that side is all that is asked about. */
function isWithin(row, from, to) {
  if (row.from !== null && row.to !== null) return row.from < (to ?? Infinity) && (from ?? -Infinity) < row.to;
  return (from === undefined || (row.from ?? -Infinity) >= from) && (to === undefined || (row.to ?? Infinity) <= to);
}

const searchText = (row) =>
  (row.words ??= folded([row.summary, row.whenText, ...unique(row.mentions.map(({ quote }) => quote))].join("\n"))) +
  (row.corrections.length ? folded(summaryOf(row)) : "");

const filters = {
  /** The page opens on the rows that the command chose. */
  start() {
    const isAll = rows.every((row) => row.opened);
    const isUsual = rows.every((row) => row.opened === (row.usual && row.matters));
    this.opening = { status: isAll ? "" : "usual", importance: isAll ? "" : isUsual ? "matters" : "opened" };
    if (isAll || isUsual) byId("importance").options[0].remove();
    documents.forEach(({ file, mentions }, number) => {
      if (mentions.length) byId("document").append(el("option", { value: number }, file));
    });
    byId("document").parentNode.hidden = documents.length < 2;
    byId("from").disabled = byId("to").disabled = rows.every((row) => row.from === null && row.to === null);
    this.reset();
  },

  reset() {
    for (const name of FILTERS) byId(name).value = this.opening[name] ?? "";
  },

  get areAsOpened() {
    return FILTERS.every((name) => byId(name).value === (this.opening[name] ?? ""));
  },

  /** The rows that pass, and how many more would but for their status or importance. */
  apply() {
    const [search, from, to, source, status, importance] = FILTERS.map((name) => byId(name).value.trim());
    const words = folded(search).split(/\s+/).filter(Boolean),
      first = spanOf(from),
      last = spanOf(to);
    byId("from").setAttribute("aria-invalid", Boolean(from && !first));
    byId("to").setAttribute("aria-invalid", Boolean(to && !last));
    byId("date-error").textContent = (from && !first) || (to && !last) ? DATE_HELP : "";
    const found = rows.filter(
      (row) =>
        (!source || row.mentions.some((mention) => mention.source === documents[source])) &&
        isWithin(row, first?.[0], last?.[1]) &&
        words.every((word) => searchText(row).includes(word)),
    );
    const passed = found.filter(
      (row) =>
        (!status || (status === "usual" ? row.usual : row.status === status)) && (!importance || row[importance]),
    );
    return { passed, hidden: found.length - passed.length };
  },

  inWords() {
    const set = FILTERS.map(byId).filter((field) => field.value.trim() && field.ariaInvalid !== "true");
    const label = (field) => field.parentNode.firstChild.textContent.trim();
    return set.map((field) => `${label(field)}: ${field.selectedOptions?.[0].text ?? field.value}`).join(" · ");
  },
};
