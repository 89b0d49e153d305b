"""What an English word can be. Inflections come from LemmInflect's dictionary."""

import re
from functools import lru_cache

from dubito.lexicon import lexicon
from dubito.text.words import word_set

AUXILIARIES = ("be", "have", "do", "modals")
_CLITICS = {"'re": "are", "'ve": "have", "'m": "am", "'ll": "will"}
_HOSTS = ("it", "he", "she", "that", "there", "who")


def bare(word: str) -> str:
    """The word in lower case, without the punctuation around it."""
    return word.strip("\"'“”‘’()[],.;:!?…").lower()


def among(word: str, *lists: str) -> bool:
    """Whether the word is in one of the lexicon's lists. "US" and "WHO" are in none."""
    if word.strip(",.") in ("US", "WHO", "IT", "May"):
        return False
    return any(bare(word) in word_set("grammar", "en", name) for name in lists)


def split(text: str) -> list[str]:
    """The words, with contractions written out."""
    typed = text.replace("’", "'").split()
    return [part for word, after in zip(typed, [*typed[1:], ""], strict=False) for part in _written_out(word, after)]


def _written_out(word: str, after: str) -> list[str]:
    if whole := lexicon("grammar", "en")["contractions"].get(word.lower()):
        return str(whole).split()
    if found := re.fullmatch(r"(\w+)n't", word):
        return [found[1], "not"]
    if found := re.fullmatch(r"(\w+)('re|'ve|'m|'ll)", word):
        return [found[1], _CLITICS[found[2]]]
    if word.endswith("'s") and word[:-2].lower() in _HOSTS:
        perfect = after in ("been", "got", "had") or (word[:-2].lower() in ("he", "she") and "VBN" in forms(after))
        return [word[:-2], "has" if perfect else "is"]
    return [word]


@lru_cache(maxsize=50_000)
def _entry(word: str) -> dict[str, tuple[str, ...]]:
    import lemminflect

    return dict(lemminflect.getAllLemmas(word))


def can_be(word: str, part: str) -> bool:
    """Whether the dictionary has the word as a NOUN, VERB, ADJ or ADV."""
    return part in _entry(bare(word))


def lemma(word: str) -> str:
    """The base form of a verb. "Fell" and "found" are taken for pasts, not for the rarer verbs."""
    import lemminflect

    bases = (bare(word) and lemminflect.getLemma(bare(word), "VERB")) or (bare(word),)
    return str(next((base for base in bases if inflect(base, "VBD") == bare(word)), bases[0]))


def inflect(base: str, form: str) -> str:
    """A verb in a Penn Treebank form, such as VBD."""
    import lemminflect

    prefix, hyphen, verb = base.rpartition("-")
    return prefix + hyphen + str((lemminflect.getInflection(verb, form) or [verb])[0]) if verb else base


@lru_cache(maxsize=50_000)
def forms(word: str) -> frozenset[str]:
    """The verb forms that the word can be: VB, VBZ, VBD, VBN or VBG. A capitalised word is none."""
    import lemminflect

    if not word.lstrip("\"'“‘([")[:1].islower():
        return frozenset()
    plain = re.sub(r"^(co|re|pre|de|un|over|under)-", "", bare(word).partition("/")[0])
    if not _entry(plain) and plain.isalpha():
        endings = {"ed": {"VBD", "VBN"}, "ing": {"VBG"}, "ize": {"VB"}, "fund": {"VB"}, "tweet": {"VB"}}
        return frozenset(form for ending, found in endings.items() if plain.endswith(ending) for form in found)
    tables = [lemminflect.getAllInflections(base, "VERB") for base in _entry(plain).get("VERB", ())]
    found = {form for table in tables for form, spellings in table.items() if plain in spellings} - {"VBP"}
    regular = "VBD" in found and any("VBN" not in table for table in tables)
    return frozenset(found | {"VBN"} if regular else found)


def is_adverb(word: str) -> bool:
    """Whether the word is an adverb that can stand between a subject and its verb."""
    return word[:1].islower() and (
        among(word, "adverbs") or (bare(word).endswith("ly") and not among(word, "not_adverbs"))
    )


def is_number(word: str) -> bool:
    """Whether the word is an amount. A year is not."""
    plain = bare(word)
    if re.fullmatch(r"(1[89]|20)\d\d", plain):
        return False
    return bool(re.match(r"[$€£]?\d", plain)) or among(plain.partition("-")[0], "numbers")


def is_plural(word: str) -> bool:
    """Whether the word is a plural noun."""
    plain = bare(word)
    singulars = _entry(plain).get("NOUN", ())
    return among(word, "plurals") or (plain.endswith("s") and any(noun != plain for noun in singulars))


def needs_more(word: str) -> bool:
    """Whether a noun phrase cannot end with this word."""
    if among(word, "articles", "prepositions", "conjunctions", "determiners") or bare(word).endswith("'s"):
        return not word.endswith(",")
    if re.fullmatch(r"\d+-[a-z]+|who|which|whose", word):
        return True
    return word.endswith("s'") or (word.islower() and set(_entry(bare(word))) == {"ADJ"} and bare(word) != "overall")
