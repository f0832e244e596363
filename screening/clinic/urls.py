from django.urls import path

from screening.clinic import codes, expected, patient, unplaced

app_name = "clinic"
urlpatterns = [
    path("", expected.home, name="home"),
    path("code/", codes.look_up, name="look_up"),
    path("code/<uuid:key>/", codes.describe, name="describe"),
    path("slips/<uuid:key>/", unplaced.sign, name="unplaced"),
    path("slips/<uuid:key>/withdraw/", unplaced.withdraw, name="withdraw_unplaced"),
    path("referrals/<uuid:referral_id>/", patient.summary, name="patient"),
    path("referrals/<uuid:referral_id>/correct/", patient.correct, name="correct"),
    path("referrals/<uuid:referral_id>/withdraw/", patient.withdraw, name="withdraw"),
]
