"""Projects of any size, made of a language's words at random. No accuracy was tuned to them."""

import json
from random import Random

from purport.text.language import common_words

# Examples, intents, slot types and catalog entries.
SIZES = {
    "tiny": (10, 5, 1, 10),
    "usual": (13_000, 100, 20, 1_000_000),
    "ten times": (130_000, 1_000, 200, 10_000_000),
    "Chinese": (13_000, 100, 20, 1_000_000),
}


class World:
    """Intents that are told by a few words of their own, and whose slots follow a marker word."""

    def __init__(self, language, intents, slots):
        self.language = language
        self.random, self.space = Random(0), "" if language == "zh" else " "
        words = [word for word in common_words(language)[0] if word.isalpha()]
        self.common, self.rare = words[:150], words[3000:]
        self.markers = self.random.sample(words[150:3000], slots)
        self.intents = [
            (self.random.sample(words[150:3000], 6), self.random.sample(range(slots), min(slots, 3)))
            for _ in range(intents)
        ]

    def name(self):
        return self.space.join(self.random.choices(self.rare, k=self.random.randint(2, 3)))

    def row(self, number, names):
        own, slots = self.intents[number % len(self.intents)]
        text = self.space.join(
            self.random.sample([*self.random.sample(own, 3), *self.random.sample(self.common, 2)], 5)
        )
        spans = []
        for slot in self.random.sample(slots, self.random.randint(1, min(len(slots), 2))):
            text += self.space + self.markers[slot] + self.space
            value = self.random.choice(names) if slot == 0 else self.name()
            spans.append({"slot": f"s{slot}", "start": len(text), "end": len(text) + len(value)})
            text += value
        return {"text": text, "intent": f"i{number % len(self.intents)}", "slots": spans}


def write_lines(path, lines, encoding="utf-8"):
    with path.open("w", encoding=encoding) as file:
        file.writelines(f"{text}\n" for text in lines)
    return path


def write_project(folder, size):
    """Write train.jsonl, test.jsonl and names.txt. Return their world, the test rows and some names."""
    examples, intents, slots, entries = SIZES[size]
    world = World("zh" if size == "Chinese" else "en", intents, slots)
    names = [world.name() for _ in range(min(entries, 10_000))]
    write_lines(
        folder / "names.txt", (names[at] if at < len(names) else world.name() for at in range(entries))
    )
    write_lines(folder / "train.jsonl", (json.dumps(world.row(at, names)) for at in range(examples)))
    rows = [world.row(at, names) for at in range(max(examples // 10, 10))]
    write_lines(folder / "test.jsonl", map(json.dumps, rows))
    return world, rows, names
