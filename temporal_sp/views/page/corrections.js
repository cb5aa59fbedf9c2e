// The reader's corrections: those that the page was made with, then a log of changes, which the browser keeps.

const STORE = `temporal_sp.edits.${data.key}`;
const ORDER_WORDS = {
  STARTS_BEFORE: "starts before",
  BEFORE: "is over before",
  STARTS_WITH: "starts together with",
  STARTS_AFTER: "starts after",
  AFTER: "starts after the end of",
};

const spotOf = ({ source, start, end, text }) => ({ document: source.id, start, end, text });
const kindOf = (edit) => edit.kind.trim().toLowerCase();
const valueOf = (edit) => String(edit.relation ?? edit.summary ?? edit.value ?? "");
const keyOf = (edit) =>
  JSON.stringify([kindOf(edit), valueOf(edit), edit.events.map((spot) => [spot.document, spot.start, spot.end])]);
const documentNamed = new Map(documents.map((source) => [source.id, source]));
const given = new Map(data.edits.map((each) => [keyOf(each.edit), each]));

const rowAt = (spot) =>
  documentNamed.get(spot.document)?.mentions.find(({ start, end }) => start < spot.end && spot.start < end)?.row;

const corrections = {
  log: [],
  isKept: true,

  load() {
    try {
      this.log = JSON.parse(localStorage.getItem(STORE)) ?? [];
    } catch {
      this.isKept = false;
    }
    this.replay();
  },

  /** `all` has every correction that stands, and `withdrawn` those that are still in the page but no longer wanted. */
  replay() {
    const edits = new Map([...given].map(([key, { edit }]) => [key, edit]));
    for (const { add, remove } of this.log) {
      for (const key of remove) edits.delete(key);
      if (add) edits.set(keyOf(add), add);
    }
    this.all = [...edits].map(([key, edit]) => {
      const state = !given.has(key) ? "waiting" : given.get(key).skipped ? "skipped" : "applied";
      return { key, edit, state, kind: kindOf(edit), rows: state === "skipped" ? [] : edit.events.map(rowAt) };
    });
    this.withdrawn = [...given].filter(([key, { skipped }]) => !skipped && !edits.has(key)).map(([, { edit }]) => edit);
    this.waiting = this.all.filter(({ state }) => state === "waiting").length + this.withdrawn.length;
    for (const row of rows) row.corrections = [];
    for (const each of this.all) for (const row of unique(each.rows)) row?.corrections.push(each);
  },

  save() {
    try {
      localStorage.setItem(STORE, JSON.stringify(this.log));
    } catch {
      this.isKept = false;
    }
    this.replay();
  },

  change(add, remove) {
    this.log.push({ add, remove });
    this.save();
  },

  /** A correction replaces those that answer the same question. */
  add(kind, cited, more) {
    const edit = { kind, ...more, events: cited.map(spotOf) };
    const isOfTheseRows = (other) =>
      other.rows.length === cited.length && cited.every(({ row }) => other.rows.includes(row));
    const isOpposite = (other) =>
      (kind === "split" &&
        other.kind === "merge" &&
        other.rows.length === 2 &&
        other.edit.events.some((spot) => spot.document === cited[0].source.id && spot.start === cited[0].start)) ||
      (cited.length === 2 && ["order", "merge", "split"].includes(other.kind) && isOfTheseRows(other));
    const isSame = (other) => kind !== "split" && other.kind === kind && isOfTheseRows(other);
    this.change(
      edit,
      this.all.filter((other) => isSame(other) || isOpposite(other)).map(({ key }) => key),
    );
  },

  undo() {
    this.log.pop();
    this.save();
  },

  file() {
    const edits = this.all.map(({ edit }) => edit);
    return JSON.stringify({ format: "temporal_sp.edits", version: 1, edits }, null, 2) + "\n";
  },
};

const waitingOn = (row, kind) =>
  row.corrections.filter((each) => each.state === "waiting" && (!kind || each.kind === kind));
const summaryOf = (row) => waitingOn(row, "reword").at(-1)?.edit.value ?? row.summary;
const isDropped = (row) => waitingOn(row, "drop").length > 0;

function editInWords(edit) {
  const names = edit.events.map((spot) => `“${rowAt(spot)?.summary ?? spot.text}”`),
    value = valueOf(edit);
  const words = edit.events.map(
    (spot) => `“${spot.text}” in ${documentNamed.get(spot.document)?.file ?? spot.document}`,
  );
  return {
    order: names.join(` ${ORDER_WORDS[value.toUpperCase()] ?? value} `),
    date: `Date ${names.join(" and ")} ${value.replace("T", " ")}`,
    merge: `${words.join(" and ")} are one event`,
    split: words.length > 1 ? `${words.join(" and ")} are different events` : `${words[0]} is an event of its own`,
    reword: `Reword ${words.join(" and ")} as “${value}”`,
    drop: `Drop ${names.join(" and ")}`,
  }[kindOf(edit)];
}

function waitingInWords({ kind, edit }) {
  const words = { order: "new order", merge: "merge", split: "split", reword: "reworded", drop: "dropped" };
  return words[kind] ?? `new date ${edit.value.replace("T", " ")}`;
}
