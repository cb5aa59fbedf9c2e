// What an opened row shows: its quotations, why it has its date and its place, and the ways to correct it.

const LINKS_LISTED = 200;
const unfolded = new Set();

/** Mentions in one sentence share a quotation, in which their words stand out. Each leads to its place in the source. */
function quotations(cited, isLinked = true) {
  const sentences = new Map();
  for (const mention of cited) {
    const key = `${mention.source.id}\n${mention.first}\n${mention.quote}`;
    sentences.set(key, [...(sentences.get(key) ?? []), mention]);
  }
  return [...sentences.values()].map((together) => {
    const [mention] = together,
      letters = Array.from(mention.quote),
      parts = [];
    let done = 0;
    for (const [start, end] of together.map(({ inQuote }) => inQuote).sort((a, b) => a[0] - b[0])) {
      if (start < done || start === end) continue;
      parts.push(letters.slice(done, start).join(""), el("b", letters.slice(start, (done = end)).join("")));
    }
    const place =
      isLinked && mention.source.text !== undefined
        ? button(citationOf(mention) || "source", (event) => goToSource(mention, event.target), ".link")
        : citationOf(mention);
    return el(
      "blockquote",
      el("span", { dir: "auto" }, "“", parts, letters.slice(done).join(""), "”"),
      " ",
      el("cite", place),
    );
  });
}

function stepInWords(step) {
  const source = step.percent === null ? step.origin : `${step.origin}, ${step.percent}%`;
  return [
    el("q", step.subject),
    " ",
    el("span.claim", step.claim),
    " ",
    step.other && el("q", step.other),
    " ",
    el("span.how", `${step.basis}: ${source}`),
  ];
}

function chain({ steps, weakest }) {
  const isWeakest = (step) => step === weakest && steps.length > 1 && step.basis !== "stated";
  return el(
    "ol.chain",
    steps.map((step) =>
      el(
        "li",
        { "data-basis": step.basis },
        el("p", stepInWords(step), isWeakest(step) && [" ", el("strong.tag.weakest", "weakest step")]),
        quotations(step.mentions),
      ),
    ),
  );
}

/** Its content is made when it is first unfolded, and it stays unfolded from row to row. */
function fold(name, heading, content) {
  const box = el("details", { "data-fold": name }, el("summary", heading));
  const made = () => box.children.length > 1 || box.append(el("div", content()));
  box.ontoggle = () => (box.open ? (unfolded.add(name), made()) : unfolded.delete(name));
  if ((box.open = unfolded.has(name))) made();
  return box;
}

function dateReasons(row) {
  const heading = row.basis ? ["Why this date? ", el("span.how", `${row.whenText}: ${row.basis}`)] : "Why no date?";
  return fold("date", heading, () => {
    const proof = whyDate(row);
    return proof.steps.length
      ? chain(proof)
      : el(
          "p",
          row.basis
            ? "The chain for this date is not in the page."
            : "No date in the text, and no sure link to one, places it.",
        );
  });
}

function orderReasons(row, other) {
  const [first, second] = other.number < row.number ? [other, row] : [row, other],
    proof = whyOrder(first, second);
  const side = proof.together ? "together with" : first === row ? "before" : "after";
  const name = other === state.compared ? el("q", summaryOf(other)) : "the row above";
  const unproven = proof.outOfReach
    ? `No dates order these two, and they are too far apart for the page to hold a chain of links. Take the order as only likely, or run tsp ask with ${first.id} and ${second.id}.`
    : "No chain of dates or links orders these two. The order is only likely: a guess from the dates nearby and the way the story is told.";
  return fold("order", [`Why ${side} `, name, "? ", el("span.how", proof.basis)], () => [
    proof.steps.length ? chain(proof) : [el("p", unproven), quotations([first.mentions[0], second.mentions[0]])],
    el(
      "div.buttons",
      button("Set the order", () => askOrder(row, other)),
      button("Merge the two", () => correct("merge", [other.mentions[0], row.mentions[0]])),
    ),
  ]);
}

function ownLinks(row) {
  const listed = () => row.links.slice(0, LINKS_LISTED).map((link) => el("li", stepInWords(reasonAt(link))));
  return fold("links", ["Its links ", el("span.how", String(row.links.length))], () => [
    el("ul.links", listed()),
    row.links.length > LINKS_LISTED && el("p", `and ${row.links.length - LINKS_LISTED} more`),
  ]);
}

function rowDetails(row, above) {
  const other = state.compared && state.compared !== row ? state.compared : above,
    [mention] = row.mentions;
  return el(
    "div.details",
    quotations(row.mentions),
    row.conflicts.map((number) =>
      el(
        "p",
        button(`See conflict ${number}`, () => goToConflict(number), ".link"),
      ),
    ),
    dateReasons(row),
    other && orderReasons(row, other),
    row.links && ownLinks(row),
    el(
      "div.buttons",
      { role: "group", "aria-label": "Compare or correct this row" },
      rows.length > 1 && button("Compare with…", () => compare(row)),
      button("Set the date", () => askDate(row)),
      button("Reword", () => askSummary(row)),
      row.mentions.length > 1 && button("Split", () => askSplit(row)),
      isDropped(row)
        ? button("Restore", () => withdraw(waitingOn(row, "drop")[0]))
        : button("Drop", () => correct("drop", [mention])),
    ),
  );
}

/** `save` is given the answer. It returns a complaint, or else nothing. */
function ask(title, fields, save) {
  const dialog = byId("dialog"),
    form = dialog.firstElementChild;
  byId("dialog-title").textContent = title;
  byId("dialog-error").textContent = "";
  fill(byId("dialog-fields"), fields);
  byId("cancel").onclick = () => dialog.close();
  form.onsubmit = (event) => {
    event.preventDefault();
    byId("dialog-error").textContent = save(new FormData(form).get("answer").trim()) ?? "";
  };
  dialog.showModal();
}

const choices = (legend, options) =>
  el(
    "fieldset",
    el("legend", legend),
    options.map(([value, label], place) =>
      el(
        "label.choice",
        el("input", { type: "radio", name: "answer", value, checked: place ? null : "" }),
        el("span", label),
      ),
    ),
  );

function askDate(row) {
  const zone = row.when?.endsWith("Z") ? " End a time with its zone: Z for UTC, or an offset such as -08:00." : "";
  const value = (waitingOn(row, "date").at(-1)?.edit.value ?? row.when ?? "").replace("T", " ");
  const fields = [
    el("p", el("q", summaryOf(row))),
    el("label", "It starts in, on or at", el("input", { name: "answer", value })),
    el("p.quiet.small", DATE_HELP + zone),
  ];
  ask("Set the date", fields, (answer) => {
    const local = answer.replace(/(?<=:\d\d)(Z|[+-](0\d|1[0-4]):[0-5]\d)$/, "");
    return spanOf(local)
      ? correct("date", [row.mentions[0]], { value: answer.replace(" ", "T") })
      : "That is not a date.";
  });
}

function askSummary(row) {
  ask(
    "Reword",
    el("label", "What happened", el("input", { name: "answer", value: summaryOf(row), dir: "auto" })),
    (value) => (value ? correct("reword", [row.mentions[0]], { value }) : "Write something, or drop the row instead."),
  );
}

function askOrder(row, other) {
  const fields = [choices(el("q", summaryOf(row)), Object.entries(ORDER_WORDS)), el("p", el("q", summaryOf(other)))];
  ask("Set the order", fields, (relation) => correct("order", [row.mentions[0], other.mentions[0]], { relation }));
}

function askSplit(row) {
  const options = row.mentions.map((mention, place) => [place, [...quotations([mention], false)[0].childNodes]]);
  const fields = choices("Which of these tells of another event?", options);
  ask("Split", fields, (place) => correct("split", [row.mentions[place]]));
}
