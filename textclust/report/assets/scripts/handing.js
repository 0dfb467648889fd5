// Handing on: the listed documents as a file or on the clipboard, and a link to the view.

// As in the assignments file, an apostrophe keeps a spreadsheet from running a text as a formula.
function cell(value, separator) {
  let text = `${value ?? ""}`;
  if (/^'*[=+\-@\t\r]/.test(text) && !/^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$/.test(text)) text = `'${text}`;
  return /["\r\n]/.test(text) || text.includes(separator) ? `"${text.replaceAll('"', '""')}"` : text;
}

function listedAsTable(separator) {
  const columns = [
    ["id", (entry) => docs.ids[entry]],
    ["cluster", (entry) => topicAt(entry, view.level).id],
    ["name", (entry) => topicAt(entry, view.level).name],
    ["confidence", (entry) => docs.confidence[entry]],
    !thumbnails.length && ["text", (entry) => docs.texts[entry]],
    view.listed.some(isCut) && ["text_is_cut", (entry) => (isCut(entry) ? "yes" : "no")],
    view.listed.some((entry) => docs.reasons?.[entry]) && ["reason", (entry) => docs.reasons[entry]],
    docs.labels && ["label", (entry) => docs.labels[entry]],
  ].filter(Boolean);
  for (const [name, values] of Object.entries(docs.columns)) {
    const isTaken = columns.some(([other]) => other === name);
    columns.push([isTaken ? `input_${name}` : name, (entry) => values[entry]]);
  }
  const rows = [columns.map(([name]) => name), ...view.listed.map((entry) => columns.map(([, read]) => read(entry)))];
  return rows.map((row) => row.map((value) => cell(value, separator)).join(separator) + "\r\n").join("");
}

function describeListed() {
  const cut = view.listed.filter(isCut).length;
  const notes = [isSample && " The assignments file lists them all.", cut && ` Texts that are cut: ${number(cut)}.`];
  return `${count(view.listed.length, heldNoun)}.${notes.filter(Boolean).join("")}`;
}

function save(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// The older command works from a file and on plain HTTP, where navigator.clipboard may be missing.
function copy(text, what) {
  const write = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  addEventListener("copy", write);
  toast(document.execCommand("copy") ? `Copied ${what}` : "The browser did not allow copying.");
  removeEventListener("copy", write);
}

function downloadListed() {
  const name = [view.topic ? `cluster-${view.topic.id}` : "documents", view.found && "search", isSample && "sample"];
  save(`${name.filter(Boolean).join("-")}.csv`, "text/csv", `\ufeff${listedAsTable(",")}`);
  toast(`Saved ${describeListed()}`);
}

const handingActions = () => [
  action("Download", downloadListed),
  action("Copy", () => copy(listedAsTable("\t"), describeListed())),
  action("Copy link", () => copy(location.href, "a link to this view. What follows # works on any copy of the file.")),
];
