"""Learning of lemmatization rules from treebanks, with WordNet for the words that they lack."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from ....core.sentence import Sentence
from ..lemmas import WORD_START, LemmaRules, find_edit, get_rule_group, to_lookup_form

_INFLECTED_TAGS = {"NNS", "NNPS", "VBD", "VBG", "VBN", "VBZ", "JJR", "JJS", "RBR", "RBS"}
_CLOSED_CLASSES = ("AUX", "PRON", "PART", "DET")
_VERB_TAGS = ["VBZ", "VBG", "VBD", "VBN"]
_PARTS_OF_SPEECH = {"noun": ("1", ["NNS"]), "verb": ("2", _VERB_TAGS), "adj": ("35", ["JJR", "JJS"])}
_SUFFIXES = {"NNS": "s", "VBZ": "s", "VBG": "ing", "VBD": "ed", "VBN": "ed", "JJR": "er", "JJS": "est"}
TREEBANK_WEIGHT = 100_000

# Contracted and archaic forms that are too rare in treebanks, by tag group.
_RARE_FORMS = {
    "VBP": "am:be are:be 'm:be 're:be ai:be art:be 've:have hast:have wan:want",
    "VB": "'ve:have wan:want lem:let gim:give no:know",
    "VBZ": "'s:be is:be ai:be hath:have doth:do saith:say",
    "VBD": "'d:have",
    "AUX VBZ": "hath:have doth:do",
    "AUX VBP": "hast:have dost:do d':do du:do",
    "AUX MD": "sha:shall shalt:shall canst:can",
    "PRON PRP": "'t:it 'em:they y':you",
}

LemmaCounts = dict[str, dict[str, Counter[str]]]  # tag group -> word -> lemma -> weight


def learn_lemma_rules(sentences: list[Sentence], wordnet_directory: Path | None) -> LemmaRules:
    """Return the suffix rules learned from `sentences` and, if given, the files in `wordnet_directory`."""
    counts: LemmaCounts = defaultdict(lambda: defaultdict(Counter))
    for xpos, word, lemma, weight in _generate_wordnet_forms(wordnet_directory) if wordnet_directory else ():
        counts[xpos][word][lemma] += weight
    wordnet_lemmas = {group: {word: set(lemmas) for word, lemmas in words.items()} for group, words in counts.items()}
    for sentence in sentences:
        for form, lemma, upos, xpos in zip(sentence.forms, sentence.lemmas, sentence.upos, sentence.xpos, strict=True):
            word, lemma = to_lookup_form(form), to_lookup_form(lemma)
            # Treebank lemmas also correct typos, which must not be learned as inflections.
            plausible = lemma in wordnet_lemmas.get(xpos, {}).get(word, [lemma])
            if upos in _CLOSED_CLASSES or xpos in _INFLECTED_TAGS:
                counts[get_rule_group(upos, xpos)][word][lemma] += (
                    TREEBANK_WEIGHT if plausible else TREEBANK_WEIGHT // 200
                )
    for group, pairs in _RARE_FORMS.items():
        for word, lemma in (pair.split(":") for pair in pairs.split()):
            counts[group][word] = Counter([lemma])
    lemmas = {
        group: {word: lemma_counts.most_common(1)[0][0] for word, lemma_counts in words.items()}
        for group, words in counts.items()
    }
    return {group: _compress_rules(pairs, group in _INFLECTED_TAGS) for group, pairs in sorted(lemmas.items())}


def _compress_rules(lemmas: dict[str, str], generalize: bool) -> dict[str, str]:
    """Return the shortest suffix rules that reproduce `lemmas`. With `generalize` they apply to unseen words too."""
    edits = {word: _compute_edit(word, lemma) for word, lemma in lemmas.items() if len(word) <= 30}
    counts_by_suffix: dict[str, Counter[str]] = defaultdict(Counter)
    for word, edit in edits.items() if generalize else ():
        for length in range(1, len(word) + 1):
            counts_by_suffix[word[-length:]][edit] += 1
    rules: dict[str, str] = {}
    for suffix in sorted(counts_by_suffix, key=len):
        edit, count = counts_by_suffix[suffix].most_common(1)[0]
        inherited = find_edit(rules, suffix)
        if int(edit[0]) <= len(suffix) and count > max(counts_by_suffix[suffix][inherited], len(suffix) < 5):
            rules[suffix] = edit
    return rules | {WORD_START + word: edit for word, edit in edits.items() if find_edit(rules, word) != edit}


def _compute_edit(word: str, lemma: str) -> str:
    prefix_length = len(os.path.commonprefix([word, lemma]))
    return f"{len(word) - prefix_length}{lemma[prefix_length:]}" if len(word) - prefix_length < 10 else "0"


def _generate_wordnet_forms(directory: Path) -> Iterator[tuple[str, str, str, int]]:
    """Yield (tag, form, lemma, weight) for each inflection, weighted by the lemma's SemCor frequency."""
    counts: Counter[tuple[str, str]] = Counter()
    for line in (directory / "cntlist.rev").read_text().splitlines():
        key, _, count = line.split()
        lemma, _, sense = key.partition("%")
        counts[lemma, sense[0]] += int(count)
    for name, (codes, tags) in _PARTS_OF_SPEECH.items():
        irregular = defaultdict(list)
        for line in (directory / f"{name}.exc").read_text().splitlines():
            form, lemma = line.split()[:2]
            irregular[lemma].append(form)
        lemmas = dict.fromkeys(re.findall(r"(?m)^([a-z]{2,}) ", (directory / f"index.{name}").read_text()))
        for lemma in lemmas:
            frequency = sum(counts[lemma, code] for code in codes)
            weight = 10 * (1 + min(frequency, 500))
            for tag in tags:
                irregular_forms = [form for form in irregular[lemma] if _matches_tag(form, tag)]
                yield from ((tag, form, lemma, 2 * weight) for form in irregular_forms)
                yield from (
                    (tag, form, lemma, 3 if irregular_forms else weight) for form in _inflect_regularly(lemma, tag)
                )
            if name == "verb":
                # A rare irregular past such as "overslept" has no regular suffix and is often mistagged as present.
                past_forms = [form for form in irregular[lemma] if not form.endswith(("ed", "ing", "s"))]
                yield from ((tag, form, lemma, 1) for form in past_forms if form not in lemmas for tag in ("VB", "VBP"))
            if name == "noun" and lemma.endswith(("ies", "ess", "news", "ics")):
                yield "NNS", lemma, lemma, 2
            if name == "noun" and frequency and not re.search("[^aeiou][aeiou][^aeiou]$", lemma):
                # Any common noun can be converted to a verb.
                yield from ((tag, form, lemma, 1) for tag in _VERB_TAGS for form in _inflect_regularly(lemma, tag))


def _matches_tag(form: str, tag: str) -> bool:
    if tag in ("VBD", "VBN"):
        return form == "was" or not form.endswith(("ing", "s"))
    return tag == "NNS" or form.endswith(_SUFFIXES[tag])


def _inflect_regularly(lemma: str, tag: str) -> list[str]:
    suffix = _SUFFIXES[tag]
    if suffix != "ing" and re.search("[^aeiou]y$", lemma):
        return [lemma[:-1] + ("ies" if suffix == "s" else "i" + suffix)]
    if suffix == "s":
        if tag == "NNS" and lemma.endswith("man"):
            return [lemma[:-3] + "men", lemma + "s"]
        if lemma.endswith(("o", "ch")):
            return [lemma + "s", lemma + "es"]
        return [lemma + ("es" if lemma.endswith(("s", "x", "z", "sh")) else "s")]
    if suffix == "ing":
        stem = lemma if re.search("(^b|[eoy])e$", lemma) else lemma.removesuffix("e")
        return [stem + "ing"]
    unchanged = [lemma] if suffix == "ed" and lemma.endswith(("need", "read", "shed", "come", "run")) else []
    return [lemma.removesuffix("e") + suffix, *unchanged]
