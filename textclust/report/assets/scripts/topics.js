// The tree of topics, with the edits made in this page. Ids have gaps, and -1 holds the documents set aside.

const ASIDE = -1;
const mainLevel = run.levels.findIndex((level) => level.main);
const edits = [];
let topics; // by id
let mergedInto;

const colourOf = (id) => run.palette[id < 0 ? 0 : 1 + (id % (run.palette.length - 1))];
const topicOf = (id) => (mergedInto.has(id) ? topicOf(mergedInto.get(id)) : topics.get(id));
const nameOf = (id) => topicOf(id)?.name ?? `Cluster ${id}`;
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
  run.levels.forEach((content, level) => {
    const total = sum(content.topics.map((topic) => topic.size)) || 1;
    for (const topic of content.topics) {
      topics.set(topic.cluster, { ...topic, id: topic.cluster, level, share: topic.share ?? topic.size / total });
    }
  });
  for (const [id, place, featured] of anchors) Object.assign(topics.get(id), { place, featured });
  for (const edit of edits) {
    if (edit.edit === "rename") topics.get(edit.id).name = edit.name;
    else merge(topics.get(edit.ids[0]), topics.get(edit.ids[1]));
  }
  for (const topic of topics.values()) Object.assign(topic, { line: lineOf(topic), children: [] });
  for (const topic of [...topics.values()].sort(bySize)) topics.get(topic.parent)?.children.push(topic);
}

// The kept topic keeps its parent. Its scores are unknown until `textclust edit` has worked them out.
function merge(kept, absorbed) {
  const { size, share } = absorbed;
  for (const topic of lineOf(kept)) Object.assign(topic, { size: topic.size + size, share: topic.share + share });
  for (const topic of topics.values()) if (topic.parent === absorbed.id) topic.parent = kept.id;
  for (const topic of lineOf(absorbed)) {
    Object.assign(topic, { size: topic.size - size, share: topic.share - share });
    if (![...topics.values()].some((other) => other.parent === topic.id)) topics.delete(topic.id);
  }
  Object.assign(kept, {
    featured: [...kept.featured, ...absorbed.featured],
    cohesion: null,
    agreement: null,
    quality: null,
  });
  mergedInto.set(absorbed.id, kept.id);
}

growTopics();
