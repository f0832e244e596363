from django.contrib.auth.views import LogoutView
from django.urls import include, path

from screening.review import (
    admin,
    model_pages,
    people,
    rejected,
    search,
    sites,
    today,
    workers,
)
from screening.review.accounts import pages as accounts
from screening.review.accounts import sign_in
from screening.review.referrals import lists as referrals
from screening.review.referrals.pages import referral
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
    path("screenings/<uuid:screening_id>/referral/", referral, name="referral"),
    path("referrals/", referrals.referrals, name="referrals"),
    path("referrals/by-worker/", referrals.overdue_by_worker, name="overdue"),
    path("people/<uuid:person_id>/", people.person, name="person"),
    path("people/<uuid:person_id>/edit/", people.edit, name="edit_person"),
    path("people/<uuid:person_id>/merge/", people.merge, name="merge"),
    path("people/<uuid:person_id>/erase/", people.erase, name="erase"),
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
    path("models/", model_pages.versions, name="models"),
    path("models/<slug:slug>/bundled/", model_pages.version, name="bundled_model"),
    path("models/<slug:slug>/<int:model_id>/", model_pages.version, name="model"),
    path("audit/", trail, name="audit"),
]

urlpatterns = [
    path("staff/", include((pages, "review"))),
    path("admin/", admin.site.urls),
]
