// Put the page together, and follow the theme and the printer.

function settingsSection() {
  const panel = ([heading, rows]) => element("div.panel.chart", table([heading, ""], rows));
  const note = `${isUpdate ? "Looked for new topics in" : "Fitted on"} ${number(run.n_fitted)} of the ${number(run.n_documents)} documents. Files are named without their folders; summary.json has the full command.`;
  const command = run.command && element("pre.panel", run.command);
  return section(
    "settings",
    "Settings",
    "How this was made",
    note,
    command,
    element("div.tables", Object.entries(run.tables).map(panel)),
  );
}

function setTheme(isDark) {
  document.documentElement.classList.toggle("dark", isDark);
  paint();
}

// Paper cannot be clicked, so what is folded away is printed too, unless it repeats a chart.
addEventListener("beforeprint", () => {
  const folded = [...document.querySelectorAll("details:not([open], .optional)")];
  const setPrinting = (isOn) => {
    printing = document.body.classList.toggle("printing", isOn);
    for (const details of folded) details.open = isOn;
    paint();
  };
  setPrinting(true);
  addEventListener("afterprint", () => setPrinting(false), { once: true });
});

byId("plain").remove();
byId("clusters").before(...[updateSection()].filter(Boolean));
const sections = [
  ...(run.breakdowns ?? []).map(breakdownSection),
  run.tree && treeSection(),
  run.choice && choiceSection(),
  run.scores && scoresSection(),
  settingsSection(),
];
byId("clusters").after(...sections.filter(Boolean));
// Buttons, since the address holds the selection and cannot hold an anchor too.
for (const part of document.querySelectorAll("section")) {
  byId("theme").before(element("button", { onclick: () => part.scrollIntoView() }, part.dataset.title));
}
document.body.classList.add("ready");

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.onchange = () => setTheme(prefersDark.matches);
byId("theme").onclick = () => setTheme(!document.documentElement.classList.contains("dark"));
setTheme(prefersDark.matches);
