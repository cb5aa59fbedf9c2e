// The scripts are joined into one module, in the order of render.py. A user's text only ever becomes a text node.

const byId = (id) => document.getElementById(id);
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const unique = (items) => [...new Set(items)];
const present = (children) => children.flat(Infinity).filter(Boolean);

/** `el("p.quiet", {title: "…", onclick}, "text", child)`. The attributes may be left out, and empty children are. */
function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const [key, value] of Object.entries(children[0]?.constructor === Object ? children.shift() : {})) {
    if (key.startsWith("on")) element[key] = value;
    else if (value !== null && value !== undefined) element.setAttribute(key, value);
  }
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren();
  for (const child of present(children)) element.append(child);
  return element;
}

const button = (label, onclick, kind = "") => el(`button${kind}`, { type: "button", onclick }, label);

/** The place in a list that an arrow key, Home or End leads to, or undefined for any other key. */
function placeAfterKey(event, place, length) {
  const moves = { ArrowDown: place + 1, ArrowRight: place + 1, ArrowUp: place - 1, ArrowLeft: place - 1 };
  const to = { ...moves, Home: 0, End: length - 1 }[event.key];
  if (to === undefined || !length || event.altKey || event.ctrlKey || event.metaKey) return undefined;
  event.preventDefault();
  return Math.max(0, Math.min(to, length - 1));
}
