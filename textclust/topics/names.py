"""Short names for clusters."""

from collections import Counter

_WORDS = 3
_LENGTH = 36


def name_clusters(keywords: list[list[str]]) -> list[str]:
    """A distinct name for each cluster: its best keywords, and further ones where it shares those with another."""
    lengths = [_WORDS - (len("".join(words[:_WORDS])) > _LENGTH) for words in keywords]
    for _ in range(2):
        heads = [frozenset(map(str.lower, words[:n])) for words, n in zip(keywords, lengths, strict=True)]
        uses = Counter(heads)
        lengths = [n + (uses[head] > 1) for n, head in zip(lengths, heads, strict=True)]
    names: dict[str, None] = {}
    for cluster, (words, length) in enumerate(zip(keywords, lengths, strict=True)):
        name = ", ".join(words[:length]) or f"Cluster {cluster}"
        while name in names:
            name += f" ({cluster})"
        names[name] = None
    return list(names)
