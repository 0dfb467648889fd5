// Search ignores case, accents, width and the style of quotation marks.

const fold = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[‘’ʼ`]/g, "'")
    .replace(/[“”„「」]/g, '"')
    .replaceAll("ς", "σ");

const unquoted = (value) => fold(value).replaceAll('"', "").trim();

const fields = new Map(
  Object.entries({ ...docs.columns, id: docs.ids, label: docs.labels, reason: docs.reasons })
    .filter(([, values]) => values)
    .map(([name, values]) => [fold(name).replaceAll(" ", "_"), values]),
);
let foldedTexts; // made at the first search. A photo has only its file name to be found by

// `patterns` must all be in the text, and `filters` (from field:value) must all hold.
function parseQuery(query) {
  const patterns = [];
  const filters = [];
  for (const [whole, field, quoted, bare] of fold(query).matchAll(/(?:([^\s":]+):)?(?:"([^"]*)"?|([^\s"]+))/g)) {
    const value = (quoted ?? bare).trim();
    const words = field && !fields.has(field) ? whole.replaceAll('"', "") : value;
    if (fields.has(field)) filters.push((entry) => unquoted(fields.get(field)[entry] ?? "") === value);
    else if (words) patterns.push(new RegExp(words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+")));
  }
  return { patterns, filters, isEmpty: !patterns.length && !filters.length };
}

// An id counts only where it is all that was typed, and no text matches: else every id would match unseen.
function findEntries(query, { patterns, filters }) {
  foldedTexts ??= entries.map((entry) => fold(thumbnails.length ? docs.ids[entry] : docs.texts[entry]));
  const found = entries.filter(
    (entry) => patterns.every((pattern) => pattern.test(foldedTexts[entry])) && filters.every((holds) => holds(entry)),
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
