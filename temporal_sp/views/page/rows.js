// The chronology. Only a stretch of it is in the page at a time, so that its length costs nothing.

const ROWS_AT_ONCE = 120,
  PLACES_NAMED = 3;

const chronology = {
  listed: [],
  items: new Map(),

  start() {
    this.nearTheEnd = new IntersectionObserver(([end]) => end.isIntersecting && this.extend(), { rootMargin: "800px" });
    byId("rows").onkeydown = (event) => {
      if (!event.target.row) return;
      const to = placeAfterKey(event, this.listed.indexOf(event.target.row), this.listed.length);
      if (to !== undefined) this.focus(this.listed[to]);
    };
  },

  /** The chosen row stays on view even where the filters would hide it. */
  draw(from = 0, to = from + ROWS_AT_ONCE) {
    this.listed = rows.filter((row) => state.passed.has(row) || row === state.chosen);
    this.from = this.to = Math.max(Math.min(from, this.listed.length - 1), 0);
    this.items.clear();
    this.group = this.stop = null;
    const earlier = () => {
      const row = this.listed[this.from - 1];
      this.draw(this.from - ROWS_AT_ONCE, this.to);
      this.focus(row);
    };
    this.more = button("Show later rows", () => this.focus(this.listed[this.to]), ".more");
    const nothing = rows.length
      ? "No row passes these filters."
      : data.leftOut
        ? "No events are left by the options that this page was made with."
        : "No events were found.";
    fill(
      byId("rows"),
      !this.listed.length && el("p.empty", nothing),
      this.from > 0 && button("Show earlier rows", earlier, ".more"),
      this.more,
    );
    this.extend(to - this.from);
    this.makeTabStop(this.items.has(state.chosen) ? state.chosen : this.listed[this.from]);
  },

  redraw() {
    this.draw(this.from, this.to + 1);
  },

  extend(count = ROWS_AT_ONCE) {
    for (const end = Math.min(this.to + count, this.listed.length); this.to < end; this.to++) {
      const row = this.listed[this.to];
      if (this.group?.heading !== row.heading) {
        this.group = Object.assign(el("ol"), { heading: row.heading });
        this.more.before(el("div.group", el(row.when ? "h3" : "h3.loose", capital(row.heading)), this.group));
      }
      const above = this.listed[this.to - 1],
        order = above && whyOrder(above, row).basis;
      this.items.get(above)?.setAttribute("data-next", order);
      this.items.set(row, this.group.appendChild(this.item(row, above, order)));
    }
    this.more.hidden = this.to >= this.listed.length;
    this.nearTheEnd.disconnect();
    this.nearTheEnd.observe(this.more);
  },

  item(row, above, order) {
    const isChosen = row === state.chosen;
    const places = unique(row.mentions.map(citationOf)).filter(Boolean);
    const notes = present([
      // Without summaries, the events of one sentence would read alike.
      data.namesWords && `“${row.mentions[0].text}”`,
      row.basis && row.basis !== "stated" && `date ${row.basis}`,
      order && order !== "stated" && `order ${order}`,
      places.slice(0, PLACES_NAMED).join(", ") +
        (places.length > PLACES_NAMED ? ` and ${places.length - PLACES_NAMED} more` : ""),
    ]);
    const tags = present([
      STATUS_WORDS[row.status] && el("span.tag", STATUS_WORDS[row.status]),
      row.conflicts.length > 0 && el("span.tag.conflict", "conflict"),
      row.corrections.some((each) => each.state === "applied") && el("span.tag", "corrected"),
      waitingOn(row).map((each) => el("span.tag.waiting", `${waitingInWords(each)} · waiting`)),
      row === state.compared && el("span.tag.waiting", "comparing"),
      !state.passed.has(row) && el("span.tag", "outside the filters"),
    ]);
    const head = el(
      "button.head",
      { type: "button", tabindex: -1, "aria-expanded": isChosen, onclick: () => choose(isChosen ? null : row) },
      el(
        "span.what",
        row.time && [el("span.time", row.time), " "],
        el(isDropped(row) ? "s.summary" : "span.summary", { dir: "auto" }, summaryOf(row)),
        tags.map((tag) => [" ", tag]),
      ),
      " ",
      notes.length > 0 && el("span.notes", notes.join(" · ")),
    );
    return el(
      "li.row",
      { id: row.id, "data-basis": row.basis ?? "none", "data-order": order },
      Object.assign(head, { row }),
      isChosen && rowDetails(row, above),
    );
  },

  headOf(row) {
    return this.items.get(row)?.firstChild;
  },

  makeTabStop(row) {
    if (this.stop) this.stop.tabIndex = -1;
    if ((this.stop = this.headOf(row))) this.stop.tabIndex = 0;
  },

  focus(row, block = "nearest") {
    const place = this.listed.indexOf(row);
    if (place < 0) return;
    if (place === this.to) this.extend();
    else if (!this.items.has(row)) this.draw(place - ROWS_AT_ONCE / 2);
    this.makeTabStop(row);
    this.stop.focus({ preventScroll: true });
    this.stop.scrollIntoView({ block });
  },
};
