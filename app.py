"""The WSGI entry point, for a server of your own. Jobs then need `siteaudit worker` beside it."""

import logging

from audit.logs import set_up_logging
from audit.service import open_service, require_base_url
from audit.settings import load_settings
from audit.web.app import create_app

set_up_logging(logging.INFO, as_json=True)
settings = load_settings()
require_base_url(settings)
app = create_app(open_service(settings))
