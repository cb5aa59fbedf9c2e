// A document's text, in which each event's word leads to its row. A long one is drawn a stretch at a time.

const STRETCH = 30000;

const sourcePane = {
  source: null,
  words: [],

  start() {
    const readable = documents.filter((source) => source.text !== undefined),
      choice = byId("source-document");
    fill(
      choice,
      readable.map((source) => el("option", { value: documents.indexOf(source) }, source.file)),
    );
    choice.disabled = readable.length < 2;
    choice.hidden = !readable.length;
    choice.onchange = () => this.draw(documents[choice.value], 0, STRETCH);
    const text = byId("text");
    text.onclick = (event) => this.follow(event.target.closest(".word"));
    text.onkeydown = (event) => {
      if (event.target === text && event.key !== "ArrowRight") return;
      const to = placeAfterKey(event, this.words.indexOf(event.target), this.words.length);
      const current = event.target === text && text.querySelector(".word[aria-current=true]");
      if (to !== undefined) (current || this.words[to]).focus();
      else if (["Enter", " "].includes(event.key) && event.target.mention) {
        event.preventDefault();
        this.follow(event.target);
      }
    };
    const first = rows.find((row) => row.opened)?.mentions[0].source;
    if (readable.length) this.draw(readable.includes(first) ? first : readable[0], 0, STRETCH);
    else fill(text, el("p.quiet", "The documents' texts are not in this page. Each row has its quotations."));
  },

  follow(word) {
    if (!word) return;
    goToRow(word.mention.row, word.mention);
  },

  draw(source, from, to) {
    const letters = (source.letters ??= Array.from(source.text));
    Object.assign(this, { source, from: (from = Math.max(from, 0)), to: (to = Math.min(to, letters.length)) });
    byId("source-document").value = documents.indexOf(source);
    byId("source-date").textContent = source.written ? `dated ${source.written}` : "";
    const isHere = (start, end) => start < to && from < end;
    const cited = mentions.filter((each) => each.source === source && isHere(each.first, each.last));
    const styles = source.styles.filter(([start, end]) => isHere(start, end));
    const edges = [
      ...styles.flatMap((style) => style.slice(0, 2)),
      ...cited.flatMap((m) => [m.start, m.end, m.first, m.last]),
    ];
    const cuts = unique([from, to, ...edges.filter((at) => from < at && at < to)]).sort((a, b) => a - b);
    const placeOfCut = new Map(cuts.map((at, place) => [at, place]));
    this.pieces = cuts
      .slice(1)
      .map((end, place) => Object.assign(el("span", letters.slice(cuts[place], end).join("")), { start: cuts[place] }));
    this.between = (start, end) =>
      isHere(start, end) ? this.pieces.slice(placeOfCut.get(start) ?? 0, placeOfCut.get(end)) : [];
    for (const [start, end, kind] of styles) for (const piece of this.between(start, end)) piece.classList.add(kind);
    for (const mention of cited.filter((each) => each.row)) {
      for (const piece of this.between(mention.start, mention.end)) {
        if (piece.mention || !piece.textContent.trim()) continue;
        Object.assign(piece, { mention, role: "button", tabIndex: -1 }).classList.add("word");
      }
    }
    this.words = this.pieces.filter((piece) => piece.mention);
    const more = (label, start, end, keep) =>
      button(label, () => {
        this.draw(source, start, end);
        this.scrollTo(this.pieces.find((piece) => piece.start >= keep) ?? this.pieces.at(-1));
        byId("text").focus({ preventScroll: true });
      });
    fill(
      byId("text"),
      from > 0 && more("Show earlier text", from - STRETCH, to, from),
      el("div.prose", { dir: "auto" }, this.pieces),
      to < letters.length && more("Show more text", from, to + STRETCH, to),
    );
    byId("text").scrollTop = 0;
    this.mark();
  },

  /** Shows which words have a row on view, which are the chosen row's, and the sentence that was asked for. */
  mark() {
    for (const word of this.words) {
      word.classList.toggle("aside", !state.passed.has(word.mention.row));
      word.ariaCurrent = word.mention.row === state.chosen ? "true" : null;
    }
    for (const piece of byId("text").querySelectorAll(".sentence")) piece.classList.remove("sentence");
    if (this.cited?.source !== this.source || !this.source) return;
    for (const piece of this.between(this.cited.first, this.cited.last)) piece.classList.add("sentence");
  },

  show(mention, scroll = true) {
    this.cited = mention;
    if (mention?.source.text === undefined) return this.mark();
    if (mention.source !== this.source || mention.start < this.from || mention.end > this.to) {
      this.draw(mention.source, mention.start - STRETCH / 2, mention.end + STRETCH / 2);
    } else this.mark();
    if (scroll) this.scrollTo(this.between(mention.start, mention.end)[0]);
  },

  scrollTo(piece) {
    const text = byId("text");
    if (piece) text.scrollTop = piece.offsetTop - text.clientHeight / 3;
  },
};
