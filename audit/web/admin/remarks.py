"""The consultant's note on one person's report, and the findings that they set aside."""

from flask import abort, redirect, request
from flask.typing import ResponseReturnValue

from audit.admin.access import log_action
from audit.audits.history import Visitor, find_request, save_remarks
from audit.audits.reports import open_report, remarks_on
from audit.report.remarks import LONGEST_NOTE, Remarks
from audit.web.admin.sign_in import private_blueprint
from audit.web.context import language, page, service

blueprint = private_blueprint("admin_remarks")


@blueprint.route("/remarks/<link>", methods=["GET", "POST"])
def edit(link: str) -> ResponseReturnValue:
    asked = find_request(service(), link, Visitor())
    if not (asked and asked.audit.has_report):
        abort(404)
    view, remarks = open_report(service(), asked.audit, language()), remarks_on(asked)
    if request.method == "POST":
        set_aside = tuple(check for check in view.faults if check in request.form.getlist("aside"))
        remarks = Remarks("\n".join(request.form.get("note", "").strip().splitlines()), set_aside)
        if len(remarks.note) <= LONGEST_NOTE:
            save_remarks(service(), link, remarks)
            log_action(service(), "remarks", asked.audit_id)
            return redirect(f"/r/{link}", 303)
    shown = page("admin/remarks.html", view=view, remarks=remarks, link=link, longest=LONGEST_NOTE)
    return shown, 422 if request.method == "POST" else 200
