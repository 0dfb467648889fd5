// The tree of topics, with the edits made in this page. Ids have gaps, and -1 holds the documents set aside.

const ASIDE = -1;
const mainLevel = run.levels.findIndex((level) => level.main);
const edits = [];
let topics; // by id
let mergedInto;
let partNames; // by id, what the two sides of a merge were called before it
const isUpdate = run.levels[mainLevel].topics.some((topic) => topic.share_before !== null);
const DOUBTFUL = 0.35; // of quality
const isDoubtful = ({ quality }) => quality !== null && quality < DOUBTFUL;

const colourOf = (id) => run.palette[id < 0 ? 0 : 1 + (id % (run.palette.length - 1))];
const topicOf = (id) => (mergedInto.has(id) ? topicOf(mergedInto.get(id)) : topics.get(id));
// For the figures, whose numbers know nothing of a merge in this page.
const figureName = (id) =>
  partNames.has(id) ? `${partNames.get(id)} (before merge)` : (topicOf(id)?.name ?? `Cluster ${id}`);
const bySize = (a, b) => b.size - a.size || a.id - b.id;
const topicsAt = (level) => [...topics.values()].filter((topic) => topic.level === level).sort(bySize);

// The topic and those above it, finest first.
const lineOf = (topic) => (topic ? [topic, ...lineOf(topics.get(topic.parent))] : []);
const topicAt = (entry, level) => topicOf(docs.clusters[entry]).line.find((topic) => topic.level <= level);
const isIn = (entry, topic) => topicOf(docs.clusters[entry]).line.includes(topic);

function growTopics() {
  const aside = { id: ASIDE, name: "Set aside", level: -1, size: run.n_unassigned, keywords: [], featured: [] };
  topics = new Map([[ASIDE, aside]]);
  mergedInto = new Map();
  partNames = new Map();
  run.levels.forEach((content, level) => {
    const total = sum(content.topics.map((topic) => topic.size)) || 1;
    for (const topic of content.topics) {
      topics.set(topic.cluster, { ...topic, id: topic.cluster, level, share: topic.share ?? topic.size / total });
    }
  });
  for (const [id, place, featured] of anchors) Object.assign(topics.get(id), { place, featured });
  for (const id of run.named) if (topics.has(id)) topics.get(id).isNamed = true;
  for (const edit of edits) {
    if (edit.edit === "rename") Object.assign(topics.get(edit.id), { name: edit.name, isNamed: true });
    else merge(topics.get(edit.ids[0]), topics.get(edit.ids[1]));
  }
  for (const topic of topics.values()) Object.assign(topic, { line: lineOf(topic), children: [] });
  for (const topic of [...topics.values()].sort(bySize)) topics.get(topic.parent)?.children.push(topic);
}

// As in `textclust edit`, the kept topic keeps its parent, and takes the first name that the user gave.
// Scores are unknown until that command has worked them out.
function merge(kept, absorbed) {
  const { size, share } = absorbed;
  // A merge across parents changes the topics above too.
  const [gaining, losing] = [lineOf(kept), lineOf(absorbed)];
  for (const topic of [...gaining, ...losing]) {
    if (gaining.includes(topic) && losing.includes(topic)) continue;
    if (!partNames.has(topic.id)) partNames.set(topic.id, topic.name);
    Object.assign(topic, { cohesion: null, agreement: null, quality: null });
  }
  if (absorbed.isNamed && !kept.isNamed) Object.assign(kept, { name: absorbed.name, isNamed: true });
  for (const topic of gaining) Object.assign(topic, { size: topic.size + size, share: topic.share + share });
  for (const topic of topics.values()) if (topic.parent === absorbed.id) topic.parent = kept.id;
  for (const topic of losing) {
    Object.assign(topic, { size: topic.size - size, share: topic.share - share });
    if (![...topics.values()].some((other) => other.parent === topic.id)) topics.delete(topic.id);
  }
  kept.featured = [...kept.featured, ...absorbed.featured];
  mergedInto.set(absorbed.id, kept.id);
}

growTopics();
