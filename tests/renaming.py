"""A copy of the sample with every pass renamed, to show that no analysis knows a pass by name."""

import random
import re
import string

import passflow


def rename_passes(root, seed=0, only=None):
    """Rename the passes and their enumerators in each file below `root`. Returns {old: new}.

    The new names say nothing and sort in another order. Every line stays where it is.
    """
    model = passflow.load_model(passflow.open_tree(root), declared=True)
    chance = random.Random(seed)

    def word():
        return "".join(chance.choices(string.ascii_lowercase, k=6)).capitalize()

    names = {name: word() + word() for name in model.passes if only is None or name in only}
    spellings = names | {
        key: re.sub(r"\B(?=[A-Z])", "_", names[member.name]).upper()
        for key, member in model.enumerators.items()
        if member.name in names
    }
    pattern = re.compile(rf"(?:\b|(?<=\d_))(?:{'|'.join(spellings)})\b", re.ASCII)
    for path in root.rglob("*"):
        if path.is_file() and ".git" not in path.parts:
            text = pattern.sub(lambda found: spellings[found[0]], path.read_text("utf-8"))
            path.write_text(text, "utf-8")
    return names
