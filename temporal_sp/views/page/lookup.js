// Reads the tables of tables.py. Every order and date in them was worked out in Python.

const data = JSON.parse(byId("data").textContent);
const { rows, documents, strings } = data;
const STATUS_WORDS = { denied: "did not happen", planned: "planned", possible: "only possible" };

const mentions = data.mentions.map(([source, start, end, text, quote, page, first, last, ...inQuote]) => ({
  source: documents[source],
  start,
  end,
  text: strings[text],
  quote: strings[quote],
  page,
  first,
  last,
  inQuote,
}));
for (const source of documents) source.mentions = [];
rows.forEach((row, number) => {
  Object.assign(row, { number, conflicts: [], mentions: row.mentions.map((mention) => mentions[mention]) });
  for (const mention of row.mentions) mention.source.mentions.push(Object.assign(mention, { row }));
});
const conflicts = data.conflicts.map((conflict, place) => {
  for (const row of conflict.rows) rows[row].conflicts.push(place + 1);
  return { ...conflict, rows: conflict.rows.map((n) => rows[n]), mentions: conflict.mentions.map((n) => mentions[n]) };
});

const placeOf = (mention) => mention.source.file + (mention.page ? `, p. ${mention.page}` : "");
// With one document, the title has named it.
const citationOf = (mention) => (documents.length > 1 ? placeOf(mention) : mention.page ? `p. ${mention.page}` : "");

const reasonsRead = [];
function reasonAt(number) {
  if (reasonsRead[number]) return reasonsRead[number];
  const [subject, claim, other, basis, origin] = data.reasons[number].slice(0, 5).map((text) => strings[text]);
  const [percent, strength, ...quoted] = data.reasons[number].slice(5);
  const cited = quoted.map((mention) => mentions[mention]);
  return (reasonsRead[number] = { subject, claim, other, basis, origin, percent, strength, mentions: cited });
}

function chainAt(cell) {
  const steps = [];
  for (; cell >= 0; cell = data.cells[cell][1]) steps.push(reasonAt(data.cells[cell][0]));
  return steps;
}

function proofOf(steps) {
  const weakest = steps.reduce((least, step) => (step.strength < least.strength ? step : least), steps[0]);
  return { steps, weakest };
}

const whyDate = (row) => proofOf(unique(row.date.flatMap(chainAt)));

/** `kind` is 0 for the rows' own dates, and 1 for the nearest that their links reach. */
function byDates(first, second, kind) {
  const above = first.sides[kind][1],
    below = second.sides[kind][0];
  return above && below && above[0] <= below[0] ? [...chainAt(above[1]), ...chainAt(below[1]).reverse()] : [];
}

const isOutOfReach = (first, second) => first.group === second.group && second.slot - first.slot > data.reach;

function byLinks(first, second) {
  if (first.group !== second.group || isOutOfReach(first, second)) return [];
  const steps = [];
  for (let point = first.point, reason; point !== second.point;) {
    const runs = data.runs[point] ?? [];
    let hop = -1;
    for (let run = 0; run < runs.length && runs[run] <= second.slot; run += 2) hop = runs[run + 1];
    if (hop < 0) return [];
    [point, reason] = data.hops[hop];
    if (reason !== null) steps.push(reasonAt(reason));
  }
  return unique(steps);
}

/** The best of the proofs that were given for a row and a later one. With none, their order is only likely. */
function whyOrder(first, second) {
  const own = byDates(first, second, 0);
  const isSaid = (steps) => steps.every((step) => step.basis === "stated") && (steps === own || steps.length === 1);
  const proofs = (own.length && isSaid(own) ? [own] : [own, byLinks(first, second), byDates(first, second, 1)])
    .filter((steps) => steps.length)
    .map(proofOf)
    .sort((a, b) => b.weakest.strength - a.weakest.strength || a.steps.length - b.steps.length);
  if (!proofs.length) return { steps: [], basis: "likely", outOfReach: isOutOfReach(first, second) };
  const [{ steps, weakest }] = proofs;
  const basis = weakest.basis === "likely" ? "likely" : isSaid(steps) ? "stated" : "inferred";
  return { steps, weakest, basis, together: first.moment === second.moment };
}
