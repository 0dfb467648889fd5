// Building blocks. Users' text reaches the page only as text nodes, never as markup.

const byId = (id) => document.getElementById(id);
const number = new Intl.NumberFormat("en").format;
const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const decimals = (digits) =>
  new Intl.NumberFormat("en", {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    roundingMode: "halfEven", // as in the sentences that Python wrote
  }).format;
const [noDecimal, oneDecimal, twoDecimals] = [0, 1, 2].map(decimals);

function percent(share) {
  if (share > 0 && share <= 0.0005) return "<0.1%";
  if (share >= 0.995 && share < 0.999999) return ">99%";
  return `${(share < 0.0995 ? oneDecimal : noDecimal)(100 * share)}%`;
}

const sum = (values) => values.reduce((total, value) => total + value, 0);
const greatest = (values) => values.reduce((most, value) => Math.max(most, value), -Infinity);
const narrow = matchMedia("screen and (max-width: 760px)");
let printing = false;

// Children may be nested in arrays. A false or missing one is skipped, so that `condition && child` works.
function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

function dress(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined) continue;
    if (name.startsWith("on")) node[name] = value;
    else if (name.startsWith("--")) node.style.setProperty(name, value);
    else node.setAttribute(name, value);
  }
  return node;
}

// element("p.note", {title: "optional attributes"}, ...children)
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  if (children[0]?.constructor === Object) dress(node, children.shift());
  return fill(node, children);
}

function shape(tag, attributes, ...children) {
  return fill(dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), children);
}

const action = (label, onclick) => element("button.action", { onclick }, label);

function table(headings, rows) {
  const head = element(
    "thead",
    element(
      "tr",
      headings.map((heading) => element("th", heading)),
    ),
  );
  const body = element(
    "tbody",
    rows.map((cells) =>
      element(
        "tr",
        cells.map((cell) => element("td", cell)),
      ),
    ),
  );
  return element("table", head, body);
}

function section(id, title, heading, note, ...content) {
  return element("section", { id, "data-title": title }, element("h2", heading), element("p.note", note), content);
}

// The first `size` items, and a button that adds more.
function paged(items, size, draw) {
  if (items.length <= size) return items.map(draw);
  const more = element("button.action.more", `Show more (${number(items.length - size)} left)`);
  more.onclick = () => {
    const next = paged(items.slice(size), 2 * size, draw);
    more.replaceWith(...next);
    (next[0].querySelector("button") ?? next[0]).focus({ preventScroll: true });
  };
  return [...items.slice(0, size).map(draw), more];
}

// True at the end of a drag over this node's text, which is no click.
const isSelecting = (node) => !getSelection().isCollapsed && node.contains(getSelection().focusNode);

function toast(message) {
  fill(byId("toast"), message).hidden = false;
  clearTimeout(toast.timer);
  toast.timer = setTimeout(() => (byId("toast").hidden = true), 6000);
}
