// What is selected. It lives in the address, so that Back returns to the last view and a link reopens this one.

const painters = []; // each draws one part of the page from `view`
let view;
let lastSearch = {};
let isTyping = false;

function readView() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const whole = (name) => Number.parseInt(wanted.get(name), 10);
  const query = wanted.get("q") ?? "";
  if (query !== lastSearch.query) {
    const terms = parseQuery(query);
    lastSearch = { query, ...terms, found: terms.clauses.length ? findEntries(query, terms.clauses) : null };
  }
  const { clauses, patterns, found } = lastSearch;
  const topic = topicOf(whole("cluster"));
  const askedLevel = run.levels[whole("level") - 1] ? whole("level") - 1 : mainLevel;
  const hits = new Map();
  for (const entry of found ?? []) {
    for (const above of topicOf(docs.clusters[entry]).line) hits.set(above, (hits.get(above) ?? 0) + 1);
  }
  return {
    query,
    clauses,
    patterns,
    found, // null without a search
    hits, // by topic
    topic,
    level: topic?.level >= 0 ? topic.level : askedLevel,
    opened: docs.rows.indexOf(whole("row") - 1),
    listed: (found ?? entries).filter((entry) => !topic || isIn(entry, topic)),
  };
}

function paint() {
  view = readView();
  for (const painter of painters) painter();
}

// Change some of cluster, level, q and row; null removes one. A run of keystrokes is one step back.
function go(changes, typed = false) {
  const wanted = new URLSearchParams(location.hash.slice(1));
  for (const [name, value] of Object.entries({ row: null, ...changes })) {
    if (value === null || value === "") wanted.delete(name);
    else wanted.set(name, value);
  }
  const isSameStep = (typed && isTyping) || `${wanted}` === location.hash.slice(1);
  history[isSameStep ? "replaceState" : "pushState"](null, "", `${location.href.split("#")[0]}#${wanted}`);
  isTyping = typed;
  paint();
}

// A search that finds nothing in the topic ends, or the list would be empty.
function pick(id, query = view.hits.has(topicOf(id)) ? view.query : null) {
  go({ cluster: id, level: null, q: query });
}

// Pick from further down the page, and take the reader to the documents.
function visit(id, query) {
  pick(id, query);
  (narrow.matches ? byId("picked") : byId("explore")).scrollIntoView();
  byId("results").querySelector(".document")?.focus({ preventScroll: true });
}

// A search cannot see the ends of cut texts, so there may be more hits: "12+".
const atLeast = (n) => {
  const mayGrow = view.patterns.length && !view.clauses.flat().some((term) => term.pattern && term.isExcluded);
  return `${number(n)}${nCut && mayGrow ? "+" : ""}`;
};
const countHeld = (n) => `${atLeast(n)} ${heldNoun}${n === 1 ? "" : "s"}`;

// The topics that the search leaves, most hits first. A topic is also found by its name and keywords.
function ranked(some) {
  if (!view.found) return some;
  const isNamed = ({ name, keywords }) => {
    const words = fold([name, ...keywords].join("\n"));
    return view.clauses.every((terms) => terms.some((term) => !term.isExcluded && term.pattern?.test(words)));
  };
  const hits = (topic) => view.hits.get(topic) ?? 0;
  return some.filter((topic) => hits(topic) || isNamed(topic)).sort((a, b) => hits(b) - hits(a));
}

// A topic's name in a figure, which leads to its documents. `data-name` lets a rename reach the parts that are drawn only once.
function topicLink(id) {
  const attributes = { "--colour": colourOf(id), "data-name": id, onclick: () => visit(id) };
  return element("button.topic", attributes, figureName(id));
}

addEventListener("popstate", () => {
  isTyping = false;
  paint();
});
