from django.contrib.auth.views import LogoutView
from django.urls import include, path

from screening.review import (
    admin,
    help_lines,
    model_pages,
    rejected,
    search,
    sites,
    today,
    workers,
)
from screening.review.accounts import pages as accounts
from screening.review.accounts import sign_in
from screening.review.languages import pages as languages
from screening.review.languages import preview
from screening.review.people import details, erasure, facts, identity, queues
from screening.review.people.page import person_page
from screening.review.referrals import lists as referrals
from screening.review.referrals import pages as referral
from screening.review.referrals import unplaced
from screening.review.screenings import lists as screenings
from screening.review.screenings import pages as screening
from screening.review.trail.page import trail

pages = [
    path("login/", sign_in.SignIn.as_view(), name="sign_in"),
    path("login/code/", sign_in.second_factor, name="second_factor"),
    path("logout/", LogoutView.as_view(), name="sign_out"),
    path("join/<uidb64>/<token>/", sign_in.ChoosePassword.as_view(), name="choose_password"),
    path("", today.today, name="today"),
    path("search/", search.search, name="search"),
    path("review/", screenings.queue, name="queue"),
    path("screenings/", screenings.everything, name="screenings"),
    path("screenings/<uuid:screening_id>/", screening.detail, name="screening"),
    path("screenings/<uuid:screening_id>/report.pdf", screening.pdf, name="pdf"),
    path("screenings/<uuid:screening_id>/correct/", screening.correct, name="correct"),
    path("screenings/<uuid:screening_id>/referral/", referral.of_screening, name="referral"),
    path("screenings/<uuid:screening_id>/move/", identity.move_screening, name="move_screening"),
    path("screenings/<uuid:screening_id>/align/", screening.align, name="align"),
    path("screenings/<uuid:screening_id>/told/", screening.told, name="told"),
    path("referrals/", referrals.referrals, name="referrals"),
    path("referrals/by-worker/", referrals.overdue_by_worker, name="overdue"),
    path("referrals/<uuid:referral_id>/", referral.outcome, name="outcome"),
    path("referrals/<uuid:referral_id>/change/", referral.change, name="change_referral"),
    path("findings/", unplaced.findings, name="unplaced_findings"),
    path("findings/<uuid:unplaced_id>/", unplaced.finding, name="unplaced_finding"),
    path("people/<uuid:person_id>/", person_page, name="person"),
    path("people/<uuid:person_id>/edit/", details.edit, name="edit_person"),
    path("people/<uuid:person_id>/merge/", identity.merge, name="merge"),
    path("people/<uuid:person_id>/erase/", erasure.erase, name="erase"),
    path("people/<uuid:person_id>/whereabouts/", details.whereabouts, name="whereabouts"),
    path("people/<uuid:person_id>/refer/", referral.refer, name="refer"),
    path("people/<uuid:person_id>/finding/", referral.finding, name="finding"),
    path("people/<uuid:person_id>/called/", referral.called, name="called"),
    path("people/<uuid:person_id>/no-need/", referral.end_need, name="end_need"),
    path(
        "people/<uuid:person_id>/not-coming/",
        referral.decline_invitation,
        name="decline_invitation",
    ),
    path("people/<uuid:person_id>/choose/", facts.choose, name="choose"),
    path("lists/<slug:queue>/", queues.queue_page, name="people"),
    path("history/<uuid:fact_id>/undo/", facts.undo, name="undo"),
    path("history/<uuid:fact_id>/accept/", facts.accept, name="accept"),
    path("rejected/", rejected.records, name="rejected_records"),
    path("rejected/<uuid:receipt_id>/", rejected.record, name="rejected_record"),
    path("workers/", workers.workers, name="workers"),
    path("workers/<int:account_id>/", workers.worker, name="worker"),
    path("phones/<uuid:phone_id>/revoke/", workers.revoke, name="revoke"),
    path("accounts/", accounts.accounts, name="accounts"),
    path("sites/", sites.sites, name="sites"),
    path("sites/<int:site_id>/", sites.site, name="site"),
    path("sites/set-up/", sites.set_up, name="set_up"),
    path("sites/set-up/example.csv", sites.example_sheet, name="example_sheet"),
    path("help-lines/", help_lines.overview, name="help_lines"),
    path("help-lines/<slug:country>/", help_lines.edit, name="edit_help_lines"),
    path("languages/", languages.overview, name="languages"),
    path("languages/<slug:code>/", languages.language, name="language"),
    path("languages/<slug:code>/wording.xlsx", languages.download, name="wording"),
    path("languages/<slug:code>/preview/", preview.page, name="preview_language"),
    path("languages/<slug:code>/preview.pdf", preview.pdf, name="preview_language_pdf"),
    path("models/", model_pages.versions, name="models"),
    path("models/<slug:slug>/bundled/", model_pages.version, name="bundled_model"),
    path("models/<slug:slug>/<int:model_id>/", model_pages.version, name="model"),
    path("models/<slug:slug>/<int:model_id>/model.json", model_pages.document, name="model_file"),
    path("models/<slug:slug>/<int:model_id>/card.md", model_pages.card, name="model_card"),
    path("audit/", trail, name="audit"),
]

urlpatterns = [
    path("staff/", include((pages, "review"))),
    path("admin/", admin.site.urls),
]
