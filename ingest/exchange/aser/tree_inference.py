"""Infers a probable dependency tree for an eventuality that has only lemmas, as in ASER 1.0."""

from collections.abc import Container, Sequence

from ....core.lexicon import ARTICLES, PRONOUN_FORMS
from ....core.sentence import ROOT
from .tree_conversion import AserToken, mark_finite_verb
from .word_classes import ASER_MODALS, AUXILIARY_VERBS, CLOSED_CLASS_TAGS, INITIAL_CONNECTIVES

_DETERMINER_TAGS = ("DT", "PRP$", "POS")
_NOMINAL_TAGS = ("NN", "PRP", "DT", "PRP$", "POS", "VBN")
_MODIFIER_LABELS = {"DT": "det", "PRP$": "nmod:poss", "POS": "case", "VBN": "amod"}


def infer_clause_tree(
    words: Sequence[str], pattern: str, verbs: Container[str], skeleton: Sequence[str], adverbs: Container[str]
) -> list[AserToken]:
    """Return a tagged and attached token for each of `words`, which form a clause with the pattern code `pattern`.

    `verbs` and `adverbs` are the words known to be such. `skeleton` is the words that the pattern requires, which
    excludes possessives.
    """
    tokens = [
        AserToken(word, "RB" if word in adverbs else CLOSED_CLASS_TAGS.get(word, "NN"), ROOT, "dep") for word in words
    ]
    _retag_noun_phrase_words(tokens, verbs, skeleton)
    first_verb = _find_first_verb(tokens, verbs)
    verb = root = _attach_verb_group(tokens, first_verb, verbs, pattern)
    for index in range(verb + 1, len(tokens)):
        if tokens[index].label == "dep" and _is_verb(tokens, index, verbs):
            follows_verb = tokens[index - 1].tag.startswith("VB")
            complement_verb = _attach_verb_group(tokens, index, verbs, "spass")
            tokens[complement_verb].head, tokens[complement_verb].label = verb, "xcomp"
            if follows_verb and complement_verb == index:
                tokens[complement_verb].tag = "VBG"
            if tokens[index - 1].tag == "TO":
                tokens[index - 1].head, tokens[index - 1].label = complement_verb, "mark"
            verb = complement_verb
    _tag_possessives(tokens, root, pattern, skeleton)
    _attach_phrases(tokens, root, first_verb)
    if tokens[root].lemma == "be":
        _demote_copula(tokens, root, pattern)
    mark_finite_verb(tokens)
    return tokens


def infer_noun_phrase_tree(words: Sequence[str]) -> list[AserToken]:
    """Return a token for each of `words`, rooted at the word before the first preposition, or else the last."""
    tags = [CLOSED_CLASS_TAGS.get(word, "NN") for word in words]
    root = next((index for index, tag in enumerate(tags[1:]) if tag in ("IN", "TO")), len(words) - 1)
    tokens = [AserToken(word, tag, root, "dep") for word, tag in zip(words, tags, strict=True)]
    tokens[root] = AserToken(words[root], "NN")
    return tokens


def _retag_noun_phrase_words(tokens: list[AserToken], verbs: Container[str], skeleton: Sequence[str]) -> None:
    """Retag the noun in "in the past", and the lemmatized participle in "a break window"."""
    for index, token in enumerate(tokens):
        previous, following = tokens[index - 1] if index else None, tokens[index + 1 : index + 2]
        if previous and previous.lemma in ARTICLES and token.tag in ("IN", "RP"):
            token.tag = "NN"
        elif token.tag == "NN" and token.lemma in verbs and token.lemma not in AUXILIARY_VERBS and following:
            is_optional = bool(skeleton) and token.lemma not in skeleton
            if is_optional and following[0].tag == "NN" and not (previous and previous.tag in ("TO", "IN")):
                token.tag = "VBN"


def _is_verb(tokens: list[AserToken], index: int, verbs: Container[str]) -> bool:
    lemma, previous = tokens[index].lemma, tokens[index - 1]
    if tokens[index].tag == "VBN" or previous.tag in ("PRP$", "POS") or previous.lemma in (*ARTICLES, "no", "every"):
        return False
    return lemma in verbs or lemma == "be"


def _find_first_verb(tokens: list[AserToken], verbs: Container[str]) -> int:
    auxiliaries = (ASER_MODALS | AUXILIARY_VERBS) - {"get"}
    candidates = range(1, len(tokens))
    verb_index = next((i for i in candidates if _is_verb(tokens, i, verbs) or _is_verb(tokens, i, auxiliaries)), None)
    if verb_index is None:
        verb_index = next(
            (i for i in candidates if tokens[i].tag == "NN" and tokens[i - 1].tag not in _DETERMINER_TAGS), 0
        )
    return verb_index


def _attach_verb_group(tokens: list[AserToken], index: int, verbs: Container[str], pattern: str) -> int:
    """Attach the auxiliaries from `index` onward to their main verb, label that as a root, and return its index."""
    auxiliaries, tag = [], "VB"
    while True:
        token = tokens[index]
        following = next((i for i in range(index + 1, len(tokens)) if not _may_intervene(tokens[i], verbs)), 0)
        if not following or not _is_auxiliary(tokens, index, following, verbs, pattern):
            break
        token.tag, token.label = "MD" if token.lemma in ASER_MODALS else tag, "aux"
        if token.lemma in ("be", "get"):
            is_passive = pattern.startswith(("spass", "s-be")) and tokens[following].lemma != "be"
            token.label, tag = ("aux:pass", "VBN") if is_passive else ("aux", "VBG")
        else:
            tag = "VBN" if token.lemma == "have" else "VB"
        auxiliaries.append(token)
        index = following
    token.tag, token.label = tag, "root"
    for auxiliary in auxiliaries:
        auxiliary.head = index
    return index


def _may_intervene(token: AserToken, verbs: Container[str]) -> bool:
    return (token.tag == "RB" or token.lemma in ("all", "both")) and token.lemma not in verbs


def _is_auxiliary(tokens: list[AserToken], index: int, following: int, verbs: Container[str], pattern: str) -> bool:
    lemma, next_word = tokens[index].lemma, tokens[following]
    is_listed_verb = next_word.lemma in verbs or next_word.lemma == "be"
    may_be_verb = is_listed_verb or next_word.tag == "NN" or next_word.lemma == "like"
    if lemma in ASER_MODALS or (lemma == "do" and tokens[index + 1].lemma == "not"):
        return may_be_verb
    if lemma == "get":
        return is_listed_verb and pattern.startswith("spass")
    if lemma == "be" and pattern.startswith("spass-"):
        return may_be_verb
    return lemma in AUXILIARY_VERBS and is_listed_verb and (next_word.lemma != lemma or lemma != "do")


def _tag_possessives(tokens: list[AserToken], root: int, pattern: str, skeleton: Sequence[str]) -> None:
    """Distinguish the possessive in "you boat" (your boat) from the object in "give you money"."""
    skeleton_indexes = _align_skeleton(skeleton, tokens) if 0 < len(skeleton) < len(tokens) else None
    for index, token in enumerate(tokens[:-1]):
        noun = next((other for other in tokens[index + 1 :] if other.lemma not in ("very", "first")), token)
        if token.lemma not in (*PRONOUN_FORMS, "her") or noun.lemma in ASER_MODALS:
            continue
        if (
            noun.tag not in ("NN", "VBN")
            and noun.lemma not in ("home", "back")
            or (token.lemma, noun.lemma) == ("you", "guy")
        ):
            continue
        if skeleton_indexes is not None:
            is_object = index in skeleton_indexes
        else:
            has_two_complements = any(part in pattern for part in ("-o-o", "-o-a", "-o-be")) and index > root
            precedes_only_nouns = all(other.tag == "NN" for other in tokens[index + 1 :])
            is_object = (
                has_two_complements and precedes_only_nouns and tokens[index - 1].tag.startswith("VB")
            ) or noun.tag != "NN"
        if not is_object:
            token.tag, noun.tag = "PRP$", noun.tag if noun.tag == "VBN" else "NN"


def _align_skeleton(skeleton: Sequence[str], tokens: list[AserToken]) -> set[int]:
    indexes = iter(range(len(tokens)))
    return {next((index for index in indexes if tokens[index].lemma == word), ROOT) for word in skeleton}


def _attach_phrases(tokens: list[AserToken], root: int, first_verb: int) -> None:
    """Attach the remaining tokens from right to left, so that each noun phrase is entered at its head."""
    noun = None
    for index in reversed(range(len(tokens))):
        token = tokens[index]
        if token.label != "dep":
            noun = None
            continue
        token.head = next((i for i in range(index, root, -1) if tokens[i].label == "xcomp"), root)
        if noun is not None and token.tag in ("IN", "TO"):
            token.head, token.label, tokens[noun].label = noun, "case", "obl"
            noun = None
        elif (
            noun is not None
            and token.tag in _NOMINAL_TAGS
            and token.tag != "PRP"
            and tokens[noun].tag == "NN"
            and (tokens[index + 1].tag not in ("DT", "PRP$") or token.lemma in ("all", "both"))
        ):
            token.head, token.label = noun, _MODIFIER_LABELS.get(token.tag, "compound")
        elif token.tag in _NOMINAL_TAGS:
            token.label = "nsubj" if index < first_verb else "obj" if noun is None else "iobj"
            noun = index
        elif token.lemma == "there" and index < first_verb:
            token.tag, token.label = "EX", "expl"
        else:
            token.label = "cc" if token.lemma in INITIAL_CONNECTIVES and index == 0 else "advmod"
            token.label = "compound:prt" if token.tag == "RP" else token.label
    if any(token.label == "aux:pass" and token.head == root for token in tokens):
        for token in tokens:
            token.label = token.label.replace("nsubj", "nsubj:pass")


def _demote_copula(tokens: list[AserToken], verb: int, pattern: str) -> None:
    complement = next((i for i, token in enumerate(tokens) if token.head == verb and token.label.endswith("obj")), None)
    if complement is None:
        return
    if any(token.label == "expl" for token in tokens):
        tokens[complement].label = "nsubj"
        return
    for token in tokens:
        if token.head in (verb, ROOT):
            token.head = complement
    tokens[verb].label = "cop"
    tokens[complement].head, tokens[complement].label = ROOT, "root"
    if pattern.startswith("s-be-a"):
        tokens[complement].tag = "JJ"
