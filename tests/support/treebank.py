"""A tiny model-written treebank, for tests that train a parser."""

from itertools import product


def format_conllu(*words):
    """Return a CoNLL-U sentence for `words`, each written as "form lemma UPOS XPOS head label"."""
    rows = [word.split() for word in words]
    lines = [
        f"{i}\t{row[0]}\t{row[1]}\t{row[2]}\t{row[3]}\t_\t{row[4]}\t{row[5]}\t_\t_" for i, row in enumerate(rows, 1)
    ]
    return "\n".join(lines) + "\n\n"


def build_tiny_treebank():
    """Return 39 templated sentences in CoNLL-U format."""
    blocks = []
    animals, objects = ["dog", "cat", "goat", "horse"], ["ball", "stick", "apple"]
    for animal, verb, noun in product(animals, ["want", "lick", "follow"], objects):
        text = f"# text = The {animal} {verb}ed a {noun} .\n"
        subject = ["The the DET DT 2 det", f"{animal} {animal} NOUN NN 3 nsubj"]
        rest = ["a a DET DT 5 det", f"{noun} {noun} NOUN NN 3 obj", ". . PUNCT . 3 punct"]
        blocks.append(text + format_conllu(*subject, f"{verb}ed {verb} VERB VBD 0 root", *rest))
    for verb in ["jump", "swim", "sing"]:
        words = ["We we PRON PRP 4 nsubj", "do do AUX VBP 4 aux", "n't not PART RB 4 advmod"]
        block = format_conllu(*words, f"{verb} {verb} VERB VB 0 root", ". . PUNCT . 4 punct")
        blocks.append(f"# text = We don't {verb} .\n" + block.replace("2\tdo", "2-3\tdon't" + "\t_" * 8 + "\n2\tdo"))
    return "".join(f"# sent_id = {number}\n{block}" for number, block in enumerate(blocks))
