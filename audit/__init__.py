"""siteaudit: how well search engines and AI assistants can use a site."""

__version__ = "0.2.0.dev0"
