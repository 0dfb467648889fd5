// The data that packing.py put into the page. `docs` has one array for each field, and an entry is an index into them.

async function unpack(name) {
  const binary = atob(byId(`${name}-data`).textContent);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

const [run, docs, anchors] = await Promise.all(["run", "documents", "anchors"].map(unpack));
const thumbnails = JSON.parse(byId("thumbnails-data").textContent);
const entries = [...docs.ids.keys()];
const isSample = entries.length < run.n_documents;

// Lengths are in code points, as Python counts them.
const heldLengths = docs.texts.map((text) => text.length - (text.match(/[\ud800-\udbff]/g)?.length ?? 0));
const isCut = (entry) => heldLengths[entry] < docs.lengths[entry];
const nCut = entries.filter(isCut).length;

const heldNoun = isSample ? "sampled document" : "document";

// Entries for which `keyOf` gives one value, in order of their first.
function grouped(some, keyOf) {
  const groups = new Map();
  for (const entry of some) {
    const key = keyOf(entry);
    if (groups.has(key)) groups.get(key).push(entry);
    else groups.set(key, [entry]);
  }
  return groups;
}

// For each entry, the first that has the same text. Texts that were cut may differ further on.
const originals = [...entries];
for (const copies of grouped(entries, (entry) => (isCut(entry) ? entry : docs.texts[entry] || entry)).values()) {
  for (const entry of copies) originals[entry] = copies[0];
}
