from django.urls import include, path, re_path

from screening.family import aftercare, asking, contact, entrance, notices, results, taps
from screening.instruments import INSTRUMENTS

app_name = "family"

FORM = f"(?P<form>{'|'.join(INSTRUMENTS)})"

NOTICES = ["about", "asking", "privacy"]

# An address names a screen, never an answer or a result.
private = [
    path("", entrance.resume, name="resume"),
    path("carry-on/", entrance.carry_on, name="carry_on"),
    path("give-up/", entrance.give_up, name="give_up"),
    path("link/", entrance.keep, name="keep"),
    path("delete/", entrance.delete, name="delete"),
    path("result/", results.result, name="result"),
    path("report.pdf", results.pdf, name="pdf"),
    path("earlier/", results.earlier, name="earlier"),
    path("earlier.pdf", results.earlier_pdf, name="earlier_pdf"),
    path("reminder.ics", results.reminder, name="reminder"),
    path("share/", results.share, name="share"),
    path("doctor/", aftercare.doctor, name="doctor"),
    path("after/", aftercare.after, name="after"),
    path("advice.pdf", aftercare.handout, name="handout"),
    path("contact/", contact.contact, name="contact"),
    path("again/", results.again, name="again"),
    *(path(f"{page}/", notices.private, {"page": page}, name=page) for page in NOTICES),
    re_path(f"^{FORM}/$", asking.begin, name="begin"),
    re_path(f"^{FORM}/screens/$", asking.every_screen, name="screens"),
    re_path(f"^{FORM}/answers/$", taps.receive, name="answers"),
    re_path(f"^{FORM}/(?P<slug>[a-z0-9_]+)/$", asking.screen, name="screen"),
]

# At the root, and under each site's link.
public = [
    *(path(f"{page}/", notices.public, {"page": page}, name=page) for page in NOTICES),
    path("doctor/", aftercare.diagnosed, name="doctor"),
    path("advice.pdf", aftercare.public_handout, name="handout"),
]

urlpatterns = [
    path("", entrance.home, name="home"),
    path("s/<slug:code>/", entrance.home, name="site"),
    path("", include(public)),
    path("s/<slug:code>/", include(public)),
    path("closed/", notices.public, {"page": "closed"}, name="closed"),
    path("deleted/", notices.public, {"page": "deleted"}, name="deleted"),
    path("sent/", notices.public, {"page": "sent"}, name="sent"),
    path("c/<slug:token>/", include(private)),
]
