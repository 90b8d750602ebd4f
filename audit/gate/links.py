"""Ways to reach somebody, other than by phone: links, mail addresses, handles and streets."""

import re

from audit.schema.trail import TextField
from audit.site import is_top_level_domain

# These end a domain and mean nothing else, so they count in any case and any place.
_SURE_ENDINGS = (
    "com|net|org|info|biz|xyz|io|fr|uk|eu|ru|cn|nl|ch|gov|edu|ком|рф|ру"
    "|example|invalid|test|onion|local|localhost"
)
# These also mean a place or a stitch: "point de vente", "Five Point Dental".
_POINT_WORDS = "point|punto|ponto|pt"
_SMALL_WORDS = "de|do|es|in|to|at|is|it|la|me|my|no|by|se|si|be|as|so|us|au|et|al"
# Many endings are nouns, and "period" is also said of old things and of a stretch of time.
_PERIOD = (
    rf"period(?! (?:{_SMALL_WORDS}) \w| (?:propert|home|house|furniture|kitchen|style|design"
    r"|lighting|glass|clothing|fashion|jewelry|care|health))"
)
_DOT_WORDS = (
    f"dot|d0t|dott|punkt|punt|kropka|tecka|nokta|piste|prick|titik|точка|fullstop|{_PERIOD}"
)
_LINK = (
    r"(?i)\b(?:h[tx]{2}ps?|ftp|w{3}|w w w|triple[ -]w|xn--)|\b(?:mailto|javascript|vbscript):|//|:/"
    r"|\b(?:data|file|tel|sms|about|blob|intent|magnet|bitcoin):\S|[a-z]{2}:[a-z]{2}"
    r"|\d{1,3}(?:\.\d{1,3}){3}|\w \.[ \w]|\( ?[.,] ?\)"
    r"|(?-i:\w\w\.[a-zа-яα-ω]{3})"
    rf"|[(-] ?(?:{_DOT_WORDS}) ?[)-]|\( ?(?:{_POINT_WORDS}) ?\)"
    rf"|(?:{_DOT_WORDS}|{_POINT_WORDS}|full stop|[点點]|ドット|닷)"
    rf"[ ,'\"-]{{0,2}}(?:{_SURE_ENDINGS}|c o m|f r|n e t|o r g|コム|컴)\b"
    rf"|\w(?<!\bco)(?<!\b(?:inc|ltd))[.·・、] ?(?:{_SURE_ENDINGS})\b"
    r"|\w[.,/:'](?:com|net|org|fr|example)\b"
    r"|\b(?:co|org|ac)[ ,-]+uk\b|\b(?:slash|barre oblique|schragstrich) \w+ slash\b"
    r"|(?-i:\w[ ,-]+(?:com|org|example)\W*$)"
)
_MAIL = (
    r"(?i)\b(?:arr?obas?e?|arrobe|chiocciola|klammeraffe|apenstaartje|at[ -]sign)\b"
    r"|\( ?(?:at|a|chez|bei) ?\)|\w-at-\w+-(?:dot|com)\b|(?-i:[a-z] AT [a-z])"
    r"|\b(?:at|chez|bei|en|sur|on) (?:gmail|hotmail|yahoo|protonmail|icloud|gmx|outlook)\b"
    r"|\b(?!(?:with|and|or|to|avec|et|ou|mit|und|con) )\w+ (?:gmail|hotmail|protonmail)\W*$"
)
_MESSENGERS = (
    "whats ?app|telegram|threema|wechat|weixin|viber|skype|snapchat|discord|wickr|kik|kakaotalk"
    "|instagram|tik ?tok|facebook|twitter|linkedin|youtube|onlyfans|venmo|cash ?app|paypal|zelle"
    "|mastodon|bluesky|twitch|reddit|pinterest|weibo|zalo|icq|vkontakte|телеграм|ватсап|微信"
)
# Ordinary words too: "Signal Iduna", "Snap Fitness".
_MAYBE_MESSENGERS = (
    "signal|snap|insta|messenger|session|wire|line|matrix|element|threads|kakao|ig|tg|fb|vk|qq|x"
)
_ON = "on|via|at|over|through|sur|par|bei|auf|per|uber|en|por|su|op|no"
_HANDLE_WORDS = "id|handle|user|username|pseudo|identifiant|usuario|nutzername|benutzername"
# Customers do ask who can advertise or sell on a platform, or what works with it.
_PLATFORM_WORK = (
    r"ads?|advert\w+|marketing|campa\w+|sell\w*|shops?|boutique|publici\w+|pubs?|vend\w+|werb\w+"
    r"|anuncios|agenc\w+|agentur|manage\w*|ger(?:e|er)|videos?|content|contenus?|photo\w+|posts?|tools?|outils?|software|logiciels?"
    r"|apps?|crm|integr\w+|service client|support|accept\w*"
)
# Words run together, as in an account's name, and longer than most real ones.
_RUN_TOGETHER = r"(?-i:\b(?!\w+(?:tion|ment|nel|nelle)s?\b)[a-z]{12})"
_HANDLE = (
    rf"(?i)\b(?:{_MESSENGERS}|{_MAYBE_MESSENGERS})(?: ?:|[ -](?:{_HANDLE_WORDS})\b)"
    rf"|\b(?:{_HANDLE_WORDS}) (?:{_MESSENGERS}|{_MAYBE_MESSENGERS})\b"
    rf"|\b(?:{_ON}) (?-i:Signal|Snap|Insta|Messenger|Session|Wire|Matrix|Threads"
    r"|LINE|Line|IG|X(?!-))\b"
    # Cash App, Reddit, and the short links of Telegram and WhatsApp
    r"|\$[a-z]{3}|(?:^| )(?:[ur]/|(?:t|wa) me )\w{3}"
)
_HANDLE_IN = {
    # A platform may be recommended under its own name, but not beside somebody else's.
    TextField.NAME: (
        rf"(?i)\w\W+(?:{_MESSENGERS})\b|\b(?:{_MESSENGERS})\W+"
        r"(?!(?:business|messenger|ads|shop|marketplace|pay|premium|music|learning)$)\w"
        rf"|\b(?:{_MAYBE_MESSENGERS}) (?-i:[a-z]{{8}})"
    ),
    TextField.QUESTION: (
        rf"(?i)^(?!.*\b(?:{_PLATFORM_WORK})\b).*\b(?:{_MESSENGERS})\b"
        rf"|\b(?:{_MESSENGERS}|signal|snap|insta) {_RUN_TOGETHER}"
        rf"|{_RUN_TOGETHER}\w* (?:{_ON}) (?:{_MESSENGERS})\b"
    ),
}
_STREET_KINDS = (
    "street|st|road|rd|avenue|ave|lane|ln|boulevard|blvd|drive|dr|terrace|crescent|highway|hwy"
    "|parkway|pkwy|row|close|way|court|ct|square|sq|place|pl|plaza|circle|mews|gardens|grove"
    "|parade|walk|alley|quay|wharf|trail"
)
# Common inside names too ("3 Oaks Park Hotel"), so these count only where the street would end.
_MAYBE_STREET_KINDS = "hill|green|park|rise|view|gate|yard|end|vale|fields|loop|broadway"
_STREET = (
    r"(?i)\b\d{1,5}[a-z]?,? (?:(?:[a-z'.-]+|\d+(?:st|nd|rd|th)) ){1,3}"
    rf"(?:(?:{_STREET_KINDS})\b|(?:{_MAYBE_STREET_KINDS})(?:[,)]|\W*$))"
    r"|\b\d{1,4} ?(?:bis|ter|[a-d])?,? (?:rue|ruelle|avenue|av|boulevard|bd|impasse|allee|chemin"
    r"|quai|place|route|cours|faubourg|passage|esplanade|sentier|montee|voie|rond-point"
    r"|square (?:d[eu]s?|saint))\b\.? \w"
    r"|(?:stra(?:ss|ß)e|\Bstr\.|gasse|platz|straat|gatan"
    r"|\B(?:weg|allee|damm|ufer|laan|plein|gracht|vej|vagen)) ?\d"
    r"|\b(?:calle|avenida|plaza|paseo|camino|carrer|carretera|rua|praca|travessa|via|viale|piazza"
    r"|corso|ulica|ul\.|улица|ул\.)(?: [^\W\d]+){1,3},? \d"
)
_POST_BOX = r"(?i)\b(?:p\.? ?o\.? box|boite postale|bp|postfach|apartado|postbus) \d"
_POSTCODE = r"\b\d{5}\b|\b[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z][A-Z\d]\b"


def holds_link(text: str) -> bool:
    return bool(re.search(_LINK, text)) or any(map(is_top_level_domain, _possible_endings(text)))


def holds_mail_address(text: str) -> bool:
    """The sign itself is not an allowed character, so this looks for its disguises."""
    return bool(re.search(_MAIL, text))


def holds_handle(field: TextField, text: str) -> bool:
    return bool(re.search(_HANDLE, text) or re.search(_HANDLE_IN[field], text))


def holds_postal_address(field: TextField, text: str) -> bool:
    """A question may ask for something near a street, but not give an address to write to."""
    if re.search(_POST_BOX, text):
        return True
    is_enough = field is TextField.NAME or re.search(_POSTCODE, text)
    return bool(is_enough and re.search(_STREET, text))


def _possible_endings(text: str) -> list[str]:
    """Each word that stands where a top-level domain would."""
    word = r"[^\W\d]{2,}"
    places = (
        # "E.Leclerc" and "Mr.Bricolage" are how those names are written.
        rf"\w\.(?!(?:(?<=\b[A-Z]\.)|(?<=\b(?:Mr|Dr|St)\.))[A-Z][a-z]{{4}})({word})",
        # After a full stop, a sentence or a name goes on with a capital.
        r"\w{4}\. ((?!(?:" + _SMALL_WORDS + r") \w)[a-z]{2,})\b",
        rf"\w[ -](?i:{_DOT_WORDS})[ -]([a-z]{{2,}}|[A-Z]{{2,}}|[A-Z][a-z])\b",
        rf"\w[ -](?i:{_POINT_WORDS})[ -](?!(?:{_SMALL_WORDS})[ ']\w)([a-z]{{2}}|[A-Z]{{2}})\b",
        rf"\w[ -](?:{_POINT_WORDS})[ -]([a-z]+)\W*$",
        r"[a-z](?:Dot|Punkt|Punto)([A-Z][a-z]+)\b",
    )
    return [ending for place in places for ending in re.findall(place, text)]
