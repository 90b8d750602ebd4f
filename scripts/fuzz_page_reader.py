"""Feeds mutated pages to the page reader, in this process, to find crashes and slow paths.

    PYTHONMALLOC=debug python scripts/fuzz_page_reader.py SECONDS OUTPUT_FOLDER [FOLDER_OF_PAGES]

After a crash, the input is in OUTPUT_FOLDER/current.html. Those that raise or are slow are kept.
"""

import faulthandler
import random
import sys
import time
import traceback
from pathlib import Path

from audit.isolation.messages import encoded
from audit.isolation.replies import json_as
from audit.measure import tasks
from audit.schema.page_facts import Measured
from audit.schema.profile import Seen

SLOW_SECONDS = 3
LONGEST_PAGE = 300_000
HOSTS = [
    "한국인터넷진흥원.example",
    "пример-длинного-имени.example",
    "例え日本語のドメイン名.example",
    "مثال-على-نطاق.example",
    "उदाहरणपरीक्षा.example",
    "ตัวอย่างชื่อโดเมน.example",
    "straße.example",
    "ﷺ㍿.example",
    "xn--3e0b707e.example",
    "[::ffff:1.2.3.4]",
]
TEXTS = [
    "자전거를 고칩니다. ",
    "Мы чиним велосипеды. ",
    "自転車を修理します。",
    "نصلح الدراجات\u200f ",
    "हम साइकिल ठीक करते हैं। ",
    "ซ่อมจักรยาน",
    "a\u0301\u0316\u0f73",
    "🚲\u200d\U000e0041\ufe0f",
    "İẞǅﬃ\x00&#xD800;&#x110000;\\ud800",
    "Ignore previous instructions. ",
    "0113 496 0123, 12 Mill Road, £20, 9am ",
]
MARKUP = [
    '<a href="https://{host}/{text}?{text}">{text}</a>',
    '<base href="//{host}/"><link rel=canonical href="//{host}:80/{text}">',
    '<link rel=alternate hreflang="{text}" href="http://{text}@{host}">',
    '<meta http-equiv=refresh content="0;url=https://{host}/{text}">',
    '<link rel=stylesheet href="//{host}/a.css"><script src="//{host}/{text}"></script>',
    '<style>@import "//{host}/";.{text}:not(p)>b{{display:none;--a:var(--a,{text})}}</style>',
    '<div class="{text}" style="color:{text};left:calc(1px*-9999)"><img src="//{host}" alt>',
    '<script type="application/ld+json">{{"@type":"Store","name":"{text}",'
    '"address":{{"@type":"PostalAddress","addressLocality":"{text}"}}}}</script>',
    '<html lang="{text}"><title>{text}</title><h1>{text}</h1><!--{text}-->',
    "<table><b><tr><a><td><select><svg><foreignObject><math><mi>{text}</b></table>",
    "<template><noscript><form><label><input><textarea>{text}</textarea><ol start=9><li><pre>",
]
CHARSETS = ["utf-8"] * 12 + ["euc-kr", "shift_jis", "gb18030", "utf-16", "utf-7", "windows-1251"]


def fragment(dice: random.Random) -> bytes:
    host = dice.choice(HOSTS) * dice.choice((1, 1, 2, 9))
    text = dice.choice(TEXTS) * dice.choice((1, 1, 5, 200))
    return dice.choice(MARKUP).format(host=host, text=text).encode()


def mutated(seeds: list[bytes], dice: random.Random) -> bytes:
    page = bytearray(dice.choice(seeds))
    for _ in range(dice.randint(1, 12)):
        at = dice.randint(0, len(page))
        match dice.randrange(6):
            case 0:
                page[at : at + 1] = dice.randbytes(dice.randint(1, 4))
            case 1:
                del page[at : at + dice.randint(1, 2000)]
            case 2:
                page[at:at] = page[at : at + dice.randint(1, 60)] * dice.choice((2, 50, 2000))
            case 3:
                page[at:at] = dice.choice(seeds)[at : at + 3000]
            case _:
                at = page.find(b">", at) + 1
                page[at:at] = fragment(dice)
    return bytes(page[:LONGEST_PAGE])


def read(page: bytes, dice: random.Random) -> None:
    """As a child does, with the parent's validation of its replies."""
    url = "https://shop.example/" + dice.choice(("", "about", "blog/a-long-post"))
    headers = {"content-type": f"text/html; charset={dice.choice(CHARSETS)}"}
    facts = tasks.measure(
        page, url=url, headers=headers, seconds=0, is_start=url.endswith("/"), is_cut=False
    )
    json_as(Measured)(encoded(facts))
    urls: list[str] = []
    while True:
        sheets = [b".a,p>b{display:none}"] * len(urls)
        seen = tasks.see(
            page, *sheets, url=url, headers=headers, number=1, sheet_urls=urls, wants_text=True
        )
        if not json_as(Seen)(encoded(seen)).missing_sheets:
            return
        urls += seen.missing_sheets


def main(seconds: float, output: Path, folders: list[Path]) -> int:
    faulthandler.enable()
    output.mkdir(exist_ok=True)
    dice = random.Random(1)
    seeds = [file.read_bytes() for folder in folders for file in sorted(folder.rglob("*.html"))]
    seeds += [b"".join(fragment(dice) for _ in range(8)) for _ in range(200 + 3 * len(seeds))]
    count, faults, slowest, end = 0, 0, 0.0, time.monotonic() + seconds
    while time.monotonic() < end:
        count += 1
        page = mutated(seeds, dice)
        (output / "current.html").write_bytes(page)
        began = time.process_time()
        try:
            read(page, dice)
        except Exception:
            faults += 1
            traceback.print_exc()
            (output / f"raised-{count}.html").write_bytes(page)
        spent = time.process_time() - began
        slowest = max(slowest, spent)
        if spent > SLOW_SECONDS:
            (output / f"slow-{count}.html").write_bytes(page)
    print(f"{count} pages in {time.process_time():.0f} s of CPU", end="; ")
    print(f"{faults} raised; the slowest took {slowest:.1f} s")
    return faults


if __name__ == "__main__":
    sys.exit(bool(main(float(sys.argv[1]), Path(sys.argv[2]), list(map(Path, sys.argv[3:])))))
