"""The main text of a page: how much there is, and how it reads."""

import re
from itertools import pairwise
from zlib import crc32

from audit.languages import language_of
from audit.measure.html import Document, Element, Node, guess_language, outermost, text_of
from audit.measure.words import (
    as_many_words,
    count_words,
    mentions,
    names_any,
    phrases_in,
    searchable,
    stop_words,
)
from audit.schema.page_facts import SKETCH_SIZE, MainText, PageFacts, Sign
from audit.schema.record import digest

# Shorter lines are headings, labels and menu entries. Longer ones are running text.
SHORTEST_PARAGRAPH = 60
# Layout is judged on this many characters of the main text, and style on fewer.
MOST_READ, SAMPLE = 40_000, 3_000
LANGUAGE_SAMPLE = 400
SHORTEST_SENTENCE = 8
FEWEST_WORDS_TO_COMPARE = 20
FEWEST_WORDS_TO_RANK = 150
LONG_SENTENCE = 35
FEWEST_LATIN_WORDS = 3

_FURNITURE = (
    "nav, aside, footer, dialog, [role=navigation], [role=contentinfo], [role=dialog], "
    "div#footer, div#sidebar, div#comments, div[id*=cookie i], div[id*=consent i]"
)
# Google reads the attribute on these elements only.
_NO_SNIPPET = ":is(div, span, section)[data-nosnippet]"


def record_main_text(page: PageFacts, document: Document, title: str) -> None:
    """Strips the document down to its main text."""
    main, whole = _main_part(document, page.word_count)
    levels = [int(element.tag[1]) for element in main.select("h1, h2, h3, h4, h5, h6")]
    dividers = len(main.select("h2, h3, h4, h5, h6, ul, ol, dl, table, p > strong:only-child, pre"))
    words = count_words(whole)

    is_unquotable = _is_unquotable(main, words)
    lines = _written_lines(main)
    paragraphs = [line for line in lines if len(line) >= SHORTEST_PARAGRAPH or "。" in line]
    running = "\n".join(paragraphs)
    # We do not judge a manual's style.
    sample = "" if page.is_documentation else searchable(running[:SAMPLE])
    language = _language(running, page.language)
    sentences = _sentence_lengths(sample) if stop_words(language) else []
    longest = as_many_words(LONG_SENTENCE, language)
    page.main_text = MainText(
        words=words,
        digest=digest(whole) if words >= FEWEST_WORDS_TO_COMPARE else None,
        sketch=_sketch(sample),
        language=language,
        has_sentence=any(count_words(line) >= SHORTEST_SENTENCE for line in lines),
        longest_paragraph=count_words(max(paragraphs, key=len, default="")),
        dividers=dividers,
        skipped_heading_levels=sum(after > before + 1 for before, after in pairwise(levels)),
        sentences=len(sentences),
        long_sentences=sum(length > longest for length in sentences),
        keyword_percent=_keyword_percent(sample, language, title),
        answered_questions=_answered_questions(lines),
        outside_links=_outside_links(main, page.url),
        is_unquotable=is_unquotable,
    )
    if not page.is_documentation and _is_filler(searchable("\n".join(lines))):
        page.signs |= Sign.FILLER
    if _is_garbled(running[:SAMPLE]):
        page.signs |= Sign.GARBLED


def _main_part(document: Document, all_words: int) -> tuple[Node, str]:
    """With its text."""
    # A wrapper with a misleading name, or a tag left unclosed, may hold the whole page.
    anchor = document.select_one("main, [role=main], h1")
    holders = set(anchor.ancestors) if anchor else set()
    for element in document.select(_FURNITURE):
        if element not in holders:
            element.extract()
    mains: list[Element] = document.select("main, [role=main]")
    # Page builders leave much of a page outside its <main>.
    if len(mains) == 1 and len(text := text_of(mains[0])) > all_words * 2:
        return mains[0], text
    return document, text_of(document)


def _is_unquotable(main: Node, words: int) -> bool:
    if isinstance(main, Element) and main.matches(f"{_NO_SNIPPET} *"):
        return True
    marked = sum(count_words(text_of(part)) for part in outermost(main, _NO_SNIPPET))
    return words >= FEWEST_WORDS_TO_COMPARE and marked >= 0.8 * words


def _written_lines(main: Node) -> list[str]:
    """Without code samples or tables of data."""
    main.remove("pre, table:has(> thead, > tbody > tr > th)")
    # Other tables may lay out the whole page, and each of their rows would read as one line.
    for part in main.select("table, tbody, tr, td"):
        part.tag = "div"
    return list(filter(None, map(str.strip, text_of(main)[:MOST_READ].split("\n"))))


def _language(running: str, declared: str | None) -> str | None:
    if len(running) < LANGUAGE_SAMPLE // 2:
        return None
    found = language_of(guess_language(running[:LANGUAGE_SAMPLE]) or "")
    if found == declared:
        return found
    # Contradicting the page takes more than its first lines, which may be a quotation.
    starts = (len(running) // 2, max(0, len(running) - LANGUAGE_SAMPLE))
    others = {language_of(guess_language(running[s : s + LANGUAGE_SAMPLE]) or "") for s in starts}
    if declared in others:
        return declared
    return found if others == {found} else None


def _sentence_lengths(sample: str) -> list[int]:
    for stop in (". ", "! ", "? ", "; ", ": ", "… ", ".” ", '." ', ".) "):
        sample = sample.replace(stop, "\n")
    lengths = (sentence.count(" ") + 1 for sentence in sample.split("\n"))
    return [length for length in lengths if length > 2]


def _keyword_percent(sample: str, language: str | None, title: str) -> int | None:
    """Only the title's words count: a page of scores repeats "points" in all innocence."""
    words = _words(sample)
    if len(words) < FEWEST_WORDS_TO_RANK or not (common := stop_words(language)):
        return None
    keywords = {word for word in _words(searchable(title[:200])) if len(word) > 3} - common
    return 100 * max(map(words.count, filter(str.isalpha, keywords)), default=0) // len(words)


def _words(text: str) -> list[str]:
    return text.replace(",", " ").replace(".", " ").split()


def _sketch(sample: str) -> frozenset[int]:
    """The smallest hashes of its three-word phrases. Alike texts have alike sketches."""
    # Unlike a string's, the hash of a tuple of numbers is the same in every run.
    words = list(map(crc32, sample.encode(errors="replace").split()))
    phrases = set(map(hash, zip(words, words[1:], words[2:], strict=False)))
    return frozenset(sorted(phrases)[:SKETCH_SIZE] if len(phrases) >= SKETCH_SIZE else ())


def _answered_questions(lines: list[str]) -> int:
    marks = ("?", "？", "؟")
    # Without the "+" of an answer that unfolds.
    lines = [line for line in lines if len(line) > 1]
    return sum(
        len(line) < 200
        and len(following) > 20
        and not following.endswith(marks)
        and not names_any("pitches", searchable(line))
        for line, following in pairwise(lines)
        if line[-1] in "?？؟¶#+" and line.rstrip("¶#+ ").endswith(marks)
    )


def _outside_links(main: Node, url: str) -> int:
    host = url.split("/")[2].removeprefix("www.")
    links = main.select("a[href^='http' i], a[href^='//']")
    return sum(host not in (link.attr("href") or "") for link in links) + len(main.select("cite"))


def _is_filler(text: str) -> bool:
    latin = list(phrases_in("dummy_latin", text[:SAMPLE]))
    return len(latin) >= FEWEST_LATIN_WORDS or mentions("filler", text)


def _is_garbled(text: str) -> bool:
    """UTF-8 read as Windows-1252 ("Ã©" for "é"), or the other way round, more than once."""
    suspect = "Ã" in text or "â€" in text or "\ufffd" in text
    return suspect and len(re.findall("Ã[\u00a1-\u00bf]|â€|\ufffd", text)) > 1
