"""What a user can do to the topics. No edit changes the id of a topic that it keeps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

import numpy as np

from textclust.arrays import Ints
from textclust.errors import InputError, check_whole
from textclust.topics.descriptions import Description, describe_union, distinct
from textclust.topics.profiles import N_TYPICAL
from textclust.topics.tree import Topic, TopicTree

Action: TypeAlias = Literal["rename", "merge", "split", "drop", "level"]

_FIELDS: dict[Action, dict[str, type]] = {
    "rename": {"id": int, "name": str},
    "merge": {"ids": list},
    "split": {"id": int, "into": int},
    "drop": {"id": int},
    "level": {"level": int},
}


@dataclass(frozen=True)
class Edit:
    """One entry of edits.json. `_FIELDS` says which values each kind has."""

    edit: Action
    id: int = -1
    ids: Sequence[int] = ()
    name: str = ""
    into: int = 0
    level: int = 0

    def to_dict(self) -> dict[str, Any]:
        """In plain values, though the ids may have come from numpy."""
        values = {name: kind(getattr(self, name)) for name, kind in _FIELDS[self.edit].items()}
        return {"edit": self.edit} | values | ({"ids": list(map(int, self.ids))} if "ids" in values else {})

    @classmethod
    def from_dict(cls, values: Any) -> "Edit":
        action = values.get("edit") if isinstance(values, dict) else None
        if not isinstance(action, str) or action not in _FIELDS:
            raise InputError(f'{values!r:.200} is no edit. Its "edit" must be one of: {", ".join(_FIELDS)}.')
        fields = _FIELDS[values["edit"]]
        if {name: type(value) for name, value in values.items() if name != "edit"} != fields:
            wanted = " and ".join(f'"{name}" ({kind.__name__})' for name, kind in fields.items())
            raise InputError(f"{values!r:.200} is no edit. A {action} has {wanted}.")
        return cls(**values)


def apply_edit(tree: TopicTree, edit: Edit) -> TopicTree:
    """Any edit but a split, which needs documents: see `graft`."""
    if edit.edit == "rename":
        if not (name := edit.name.strip()):
            raise InputError(f"The new name of topic {edit.id} is blank. Give it one.")
        return tree.with_topics([replace(tree[edit.id], name=name, is_named_by_user=True)])
    if edit.edit == "merge":
        return _merged(tree, [tree[cluster] for cluster in dict.fromkeys(edit.ids)])
    if edit.edit == "drop":
        if len(tree.level(tree[edit.id].level)) == 1:
            raise InputError(f"Topic {edit.id} is the only one that is left, and cannot be dropped.")
        return _dropped(tree, tree[edit.id])
    if tree.n_levels == 1 and edit.level != 1:
        raise InputError("This model has only one level. Fit it with several numbers of clusters, such as 5,20.")
    check_whole("The level", edit.level, 1, tree.n_levels)
    return replace(tree, main_level=edit.level)


def graft(tree: TopicTree, cluster: int, parts: TopicTree) -> TopicTree:
    """Put the topics of `parts`, which has new ids and bins of its own, in the place of one topic and all below it."""
    old = tree[cluster]
    taken = {topic.name for topic in tree.topics if cluster not in tree.path(topic.cluster)}
    ids = {part.name: part.cluster for part in reversed(parts.topics)}  # an only child shares its parent's name
    names = dict(zip(ids, distinct(list(ids), list(ids.values()), taken), strict=True))
    in_parts = sum(part.share_before or 0 for part in parts.level(1))
    topics = [
        replace(
            _scaled(part, (old.share_before or 0) / (in_parts or 1)),
            name=names[part.name],
            level=part.level + old.level - 1,
            parent=old.parent if part.level == 1 else part.parent,
        )
        for part in parts.topics
    ]
    if topics[0].new is None:  # parts made since an update: how an old topic's share was divided before is unknown
        topics = [replace(topic, new=old.new, share_before=0.0 if old.new else None) for topic in topics]
    return tree.with_topics(topics, np.concatenate([_without(tree, cluster), parts.leaves]))


def _dropped(tree: TopicTree, topic: Topic) -> TopicTree:
    """The shares before an update leave the topic out, as the present ones do: else all others would seem to rise."""
    left = _with_share_moved(tree, topic, None).with_topics([], _without(tree, topic.cluster))
    rest = 1 - (topic.share_before or 0)
    return left.with_topics(_scaled(other, 1 / (rest or 1)) for other in left.topics)


def _with_share_moved(tree: TopicTree, topic: Topic, parent: int | None) -> TopicTree:
    """The topic's ancestors give up its share before an update, and this parent and those above it gain it."""
    for start, sign in ((topic.parent, -1), (parent, 1)):
        if start is not None and topic.share_before:
            above = map(tree.__getitem__, tree.path(start))
            tree = tree.with_topics(_scaled(other, 1, sign * topic.share_before) for other in above)
    return tree


def _scaled(topic: Topic, factor: float, added: float = 0) -> Topic:
    """With another share before an update, if it has one. Rounding must not take that past 0 or 1."""
    if topic.share_before is None:
        return topic
    return replace(topic, share_before=min(max(round(topic.share_before * factor + added, 6), 0.0), 1.0))


def _without(tree: TopicTree, cluster: int) -> Ints:
    leaves = tree.leaves.copy()
    leaves[tree.bins_of(cluster)] = -1
    return leaves


def _merged(tree: TopicTree, parts: list[Topic]) -> TopicTree:
    """The first keeps its id and its parent, and adopts the others' children."""
    if len(parts) < 2:
        raise InputError("A merge needs at least two different topics.")
    kept, absorbed = parts[0], {part.cluster for part in parts[1:]}
    if other := next((part for part in parts if part.level != kept.level), None):
        raise InputError(
            f"Topic {kept.cluster} is on level {kept.level} and topic {other.cluster} on level {other.level}. "
            "Only topics of one level can be merged."
        )
    for part in parts[1:]:
        tree = _with_share_moved(tree, part, kept.parent)
    joined = _joined(parts)
    if not joined.is_named_by_user:
        taken = {topic.name for topic in tree.level(kept.level) if topic.cluster not in {kept.cluster, *absorbed}}
        joined = replace(joined, name=distinct([joined.name], [kept.cluster], taken)[0])
    children = [replace(topic, parent=kept.cluster) for topic in tree.topics if topic.parent in absorbed]
    leaves = np.where(np.isin(tree.leaves, list(absorbed)), kept.cluster, tree.leaves)
    return tree.with_topics([joined, *children], leaves)


def _joined(parts: list[Topic]) -> Topic:
    """One topic from several. The first name that a user gave stays. Agreement and quality are the parts' means."""
    by_size = sorted(parts, key=lambda part: -part.size)
    sizes = [max(part.size, 1) for part in by_size]
    union = describe_union([Description(name=part.name, keywords=part.keywords) for part in by_size], sizes)
    given = next((part.name for part in parts if part.is_named_by_user), None)
    turns = [(part, rank) for rank in range(N_TYPICAL) for part in by_size if rank < len(part.typical)][:N_TYPICAL]

    def mean(values: list[float | None]) -> float | None:
        return None if None in values else round(float(np.average(np.array(values), weights=sizes)), 4)

    shares = [part.share_before for part in parts if part.share_before is not None]
    return replace(
        parts[0],
        name=given or union.name,
        is_named_by_user=given is not None,
        keywords=union.keywords,
        exemplar=by_size[0].exemplar,
        typical=[part.typical[rank] for part, rank in turns],
        typical_keys=tuple(part.typical_keys[rank] for part, rank in turns if part.typical_keys),
        agreement=mean([part.agreement for part in by_size]),
        quality=mean([part.quality for part in by_size]),
        new=parts[0].new and all(part.new for part in parts),
        share_before=min(round(sum(shares), 6), 1.0) if len(shares) == len(parts) else None,
    )
