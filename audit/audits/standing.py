"""Where a site stands among the others of its sector that this installation has audited."""

from sqlmodel import Session, col, select

from audit.db.tables import Audit, State
from audit.db.url_tables import Site
from audit.schema.profile import Sector
from audit.schema.report import Report, Standing

FEWEST_SITES = 30
_MOST_AUDITS = 5000


def standing_of(session: Session, audit: Audit, report: Report) -> Standing | None:
    """Each site counts once, with its latest score."""
    if report.score is None or report.profile.sector in (None, Sector.OTHER):
        return None
    latest = (
        select(Site.domain, Site.key, Audit.score)
        .join(Site, col(Site.id) == Audit.site_id)
        .where(Audit.sector == report.profile.sector, Audit.state != State.WITHDRAWN)
        .order_by(col(Audit.created_at).desc())
        .limit(_MOST_AUDITS)
    )
    scores = {domain or key: score for domain, key, score in reversed(session.exec(latest).all())}
    own = session.get_one(Site, audit.site_id)
    scores[own.domain or own.key] = report.score
    if len(scores) < FEWEST_SITES:
        return None
    below = sum(score is not None and score < report.score for score in scores.values())
    return Standing(sites=len(scores), below=below)
