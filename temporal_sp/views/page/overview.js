// The dated rows on an axis that is to scale.

const MINUTE = 60,
  HOUR = 3600,
  DAY = 86400,
  MONTH = 2629746,
  YEAR = 12 * MONTH;
const TICK_STEPS = [
  ...[1, 5, 15, 30].map((n) => n * MINUTE),
  ...[1, 3, 6, 12].map((n) => n * HOUR),
  ...[1, 2, 7, 14].map((n) => n * DAY),
  ...[1, 2, 3, 6].map((n) => n * MONTH),
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000].map((n) => n * YEAR),
];
const BAR_WIDTH = 9,
  TICK_WIDTH = 105;

function tickName(seconds, step) {
  const date = new Date(seconds * 1000),
    year = date.getUTCFullYear();
  if (step >= YEAR) return year > 0 ? String(year) : `${1 - year} BC`;
  const parts =
    step >= MONTH
      ? { month: "short", year: "numeric" }
      : step >= DAY || seconds % DAY === 0
        ? { day: "numeric", month: "short" }
        : { hour: "2-digit", minute: "2-digit" };
  return date.toLocaleString("en-GB", { ...parts, timeZone: "UTC" });
}

function* ticks(low, high, step) {
  if (step < MONTH) {
    for (let at = Math.ceil(low / step) * step; at <= high; at += step) yield at;
    return;
  }
  const months = step / MONTH,
    first = Math.floor((12 * new Date(low * 1000).getUTCFullYear()) / months) * months;
  for (let month = first; secondsAt(0, month + 1) <= high; month += months) {
    if (secondsAt(0, month + 1) >= low) yield secondsAt(0, month + 1);
  }
}

const middle = (row) => (row.from + row.to) / 2;

/** "April" has no place on an axis of three days, so dates wider than the spread of the rest are left off. */
function placeable(shown) {
  let dated = shown.filter((row) => row.when && row.from !== null);
  for (;;) {
    const middles = dated.map(middle),
      spread = Math.max(...middles) - Math.min(...middles);
    const finer = dated.filter((row) => row.to - row.from <= spread);
    if (finer.length === dated.length || unique(finer.map(middle)).length < 2) return dated;
    dated = finer;
  }
}

function drawOverview(shown) {
  const box = byId("overview"),
    dated = placeable(shown);
  if (!dated.length) {
    const text = rows.some((row) => row.when)
      ? "None of these rows has a date."
      : "No event has a date, so there is only their order.";
    return fill(box, shown.length > 0 && el("p.quiet", text));
  }
  const first = dated.reduce((a, b) => (middle(b) < middle(a) ? b : a));
  const last = dated.reduce((a, b) => (middle(b) > middle(a) ? b : a));
  const margin = (middle(last) - middle(first)) / 30 || Math.max(first.to - first.from, 10 * MINUTE);
  const low = middle(first) - margin,
    length = middle(last) + margin - low,
    width = box.clientWidth || 600;
  const bins = Array.from({ length: Math.floor(width / BAR_WIDTH) }, () => []);
  for (const row of dated) bins[Math.floor(((middle(row) - low) / length) * bins.length)].push(row);
  const most = Math.max(3, ...bins.map((bin) => bin.length));
  const placed = (element, share) => (element.style.setProperty("left", `${100 * share}%`), element);
  const bars = bins.map((bin, place) => {
    if (!bin.length) return null;
    const title = `${counted(bin.length, "event")}: ${unique([bin[0].heading, bin.at(-1).heading]).join(" to ")}`;
    const bar = el(
      "div.bin",
      { title, onclick: () => goToRow(bin[0]) },
      ["likely", "inferred", "stated"].map((basis) => {
        const part = el("div", { "data-basis": basis }),
          count = bin.filter((row) => row.basis === basis).length;
        part.style.height = `${(100 * count) / Math.sqrt(most * bin.length)}%`;
        return count > 0 && part;
      }),
    );
    return placed(bar, (place + 0.5) / bins.length);
  });
  const step = TICK_STEPS.find((each) => length / each <= width / TICK_WIDTH) ?? TICK_STEPS.at(-1);
  const labels = [...ticks(low + (length * 24) / width, low + length * (1 - 24 / width), step)].map((at) =>
    placed(el("span", tickName(at, step)), (at - low) / length),
  );
  const fullest = bins.reduce((a, b) => (b.length > a.length ? b : a));
  const label =
    `${counted(dated.length, "dated event")} to scale, from ${first.heading} to ${last.heading}. ` +
    `Most are around ${fullest[0].heading}.`;
  return fill(box, el("div", { role: "img", "aria-label": label }, el("div.bins", bars), el("div.axis", labels)));
}
