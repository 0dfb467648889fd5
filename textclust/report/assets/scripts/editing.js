// Rename and merge. The page shows the outcome at once, and saves the edits as a file for `textclust edit`.

const EDITS_FILE = "report-edits.json"; // the result folder has an edits.json of its own
let savedEdits = "[]";

function showEdits() {
  growTopics();
  paint();
  for (const node of document.querySelectorAll("[data-name]")) fill(node, figureName(Number(node.dataset.name)));
  const undo = () => {
    edits.pop();
    showEdits();
  };
  const command = element("code", `textclust edit FOLDER --edits ${EDITS_FILE}`);
  const note = [
    element("b", count(edits.length, "edit")),
    " in this page only. To update all results, save and run ",
    command,
  ];
  fill(byId("edits"), element("p", note), action("Undo", undo), action("Save edits", saveEdits)).hidden = !edits.length;
}

function saveEdits() {
  save(EDITS_FILE, "application/json", JSON.stringify({ model: run.model_id, edits }, null, 2));
  savedEdits = JSON.stringify(edits);
}

// Put a small form in place of the topic's buttons. `editOf` makes the edit from the field's value.
function ask(field, verb, editOf) {
  const close = (event) => {
    event.preventDefault();
    showEdits();
    byId("picked").querySelector("button").focus({ preventScroll: true });
  };
  const onsubmit = (event) => {
    edits.push(editOf(field.value));
    close(event);
  };
  const onkeydown = (event) => event.key !== "Escape" || close(event);
  const form = element("form.actions", { onsubmit, onkeydown }, field, action(verb), action("Cancel", close));
  byId("picked").querySelector(".actions").replaceWith(form);
  field.focus();
}

function askName(topic) {
  const field = element("input", { value: topic.name, required: "", pattern: ".*\\S.*", "aria-label": "New name" });
  ask(field, "Rename", (name) => ({ edit: "rename", id: topic.id, name: name.trim() }));
  field.select();
}

function askMerge(topic) {
  const others = topicsAt(topic.level).filter((other) => other !== topic);
  const options = others.map((other) =>
    element("option", { value: other.id }, `${other.name} (${number(other.size)})`),
  );
  const prompt = element("option", { value: "" }, "Merge into…");
  const field = element("select", { required: "", "aria-label": "Merge into" }, prompt, options);
  ask(field, "Merge", (id) => ({ edit: "merge", ids: [Number(id), topic.id] }));
}

const editingActions = (topic) => [
  action("Rename", () => askName(topic)),
  topicsAt(topic.level).length > 1 && action("Merge", () => askMerge(topic)),
];

addEventListener(
  "beforeunload",
  (event) => edits.length && JSON.stringify(edits) !== savedEdits && event.preventDefault(),
);
