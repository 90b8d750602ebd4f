"""How much a site may cost us. docs/crawling.md says what happens past each limit."""

from dataclasses import dataclass

MEGABYTE = 1_000_000


@dataclass(frozen=True)
class Limits:
    connections: int = 6
    redirects: int = 10

    connect_seconds: float = 8
    # For one address: its redirects, headers and body together.
    request_seconds: float = 20
    crawl_seconds: float = 60
    crawl_seconds_per_page: float = 1
    # Before asking again, doubled each time. After a 429, Retry-After may ask for longer.
    pause_seconds: float = 1
    longest_pause_seconds: float = 10
    # For one address: after a 429, or an outage of the start page or robots.txt.
    retries: int = 2
    # Between requests to a host that has answered 429, doubled by each further one.
    gap_seconds: float = 0.5
    longest_gap_seconds: float = 2
    # A host that answers 429 for this many addresses in a row, even so, is asked no more.
    refused_urls: int = 3

    # Sizes are after decompression.
    page_bytes: int = 4 * MEGABYTE
    # Many of these are held at once. Googlebot stops here too.
    inner_page_bytes: int = 2 * 1024 * 1024
    # Of a page whose styles are worked out. It is as much as Googlebot reads.
    styled_page_bytes: int = 2 * MEGABYTE
    sheet_bytes: int = 2 * MEGABYTE
    # What RFC 9309 asks crawlers to read, and where Google stops.
    robots_bytes: int = 500 * 1024
    llms_txt_bytes: int = 64 * 1024
    sitemap_bytes: int = 20 * MEGABYTE

    sitemap_files: int = 30
    sitemap_urls: int = 100_000
    sheets: int = 24
    # The memory that distinct links may take.
    link_bytes: int = 30 * MEGABYTE
    link_bytes_per_page: int = 30_000
    # Linked files and canonical targets, which are tried on top of the pages.
    other_targets: int = 12
    # Links of the start page that the page budget leaves out, and that are tried all the same.
    start_links: int = 6
    # The key pages' images, styles and scripts whose headers are asked for, and the wait for them.
    page_files: int = 60
    page_files_seconds: float = 8
    # Those that get a number in the fix list.
    insecure_urls: int = 200


LIMITS = Limits()
