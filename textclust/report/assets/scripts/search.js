// Search ignores case, accents, width and the style of quotation marks.

const plain = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[‘’ʼ`]/g, "'")
    .replace(/[“”„「」]/g, '"');
const fold = (text) => plain(text).toLowerCase().replaceAll("ς", "σ");

const unquoted = (value) => fold(value).replaceAll('"', "").trim();

const fieldName = (name) => fold(name).replace(/[\s":]/g, "_");
const fieldQuery = (name, value) => `${fieldName(name)}:"${unquoted(value)}"`;

// Of two with one name the later counts: the user's own column "reason" is the one that they mean.
const fields = new Map(
  [["reason", docs.reasons], ...Object.entries(docs.columns), ["id", docs.ids], ["label", docs.labels]]
    .filter(([, values]) => values)
    .map(([name, values]) => [fieldName(name), values]),
);
let foldedTexts; // made at the first search. A photo has only its file name to be found by

// A minus excludes only before a letter or a phrase, so that -5 is found as it is.
const TERM = /(-(?=[\p{L}"]))?((?:([^\s":]+):)?(?:"([^"]*)"?|([^\s"]+)))/gu;

// A term has a `pattern` if it is looked for in the text, and none if it is a field:value.
function parseTerm([, minus, whole, field = "", quoted, bare]) {
  const [values, value, isExcluded] = [field && fields.get(fold(field)), fold(quoted ?? bare).trim(), Boolean(minus)];
  if (values) return { isExcluded, matches: (entry) => unquoted(values[entry] ?? "") === value };
  const words = field ? unquoted(whole) : value;
  const pattern = new RegExp(words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+"));
  return words && { isExcluded, pattern, matches: (entry) => pattern.test(foldedTexts[entry]) };
}

// Every clause must hold. A clause is a term, or several that are joined by OR. `patterns` are the ones to mark.
function parseQuery(query) {
  const clauses = [];
  let isJoined = false;
  for (const match of plain(query).matchAll(TERM)) {
    const isOr = match[0] === "OR" && clauses.length > 0;
    const term = !isOr && parseTerm(match);
    if (term && isJoined) clauses.at(-1).push(term);
    else if (term) clauses.push([term]);
    isJoined = isOr;
  }
  const wanted = clauses.flat().filter((term) => term.pattern && !term.isExcluded);
  return { clauses, patterns: wanted.map((term) => term.pattern) };
}

// An id counts only where it is all that was typed, and no text matches: else every id would match unseen.
function findEntries(query, clauses) {
  foldedTexts ??= entries.map((entry) => fold(thumbnails.length ? docs.ids[entry] : docs.texts[entry]));
  const found = entries.filter((entry) =>
    clauses.every((terms) => terms.some((term) => term.matches(entry) !== term.isExcluded)),
  );
  return found.length ? found : entries.filter((entry) => docs.ids[entry] === query.trim());
}

// The text as strings and <mark> elements, by turns.
function marked(text, patterns) {
  if (!patterns.length) return [text];
  let folded = "";
  const sources = []; // for each unit of `folded`, its place in the text
  for (const { 0: piece, index } of text.matchAll(/[ -_a-~]+|./gsu)) {
    const part = fold(piece);
    for (let at = 0; at < part.length; at++) sources.push(index + (part.length === piece.length ? at : 0));
    folded += part;
  }
  const parts = [];
  let done = 0;
  for (const match of folded.matchAll(new RegExp(patterns.map((pattern) => pattern.source).join("|"), "g"))) {
    const start = Math.max(sources[match.index], done);
    const end = sources[match.index + match[0].length] ?? text.length;
    parts.push(text.slice(done, start), element("mark", text.slice(start, end)));
    done = end;
    if (parts.length > 2000) break;
  }
  return [...parts, text.slice(done)];
}
