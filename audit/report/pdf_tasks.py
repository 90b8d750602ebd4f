"""What the child process that makes PDFs runs. No other process imports WeasyPrint."""


def can_print() -> bool:
    try:
        import weasyprint  # noqa: F401
    except (ImportError, OSError):
        return False
    return True


def print_page(html: bytes) -> bytes:
    from weasyprint import HTML
    from weasyprint.urls import URLFetcher

    # The logo is a data: URL. Nothing else may be fetched, even from inside an SVG.
    only_data = URLFetcher(allowed_protocols=["data"])
    pdf: bytes = HTML(string=html.decode(), url_fetcher=only_data).write_pdf(pdf_tags=True)
    return pdf
