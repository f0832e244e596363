from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.i18n import set_language

handler500 = "screening.operations.refusals.server_error"

data_pages = [
    path("", include(f"screening.{package}.urls"))
    for package in ("reporting", "accuracy", "exports", "imports", "staff")
]

urlpatterns = [
    path("", include("screening.family.urls")),
    path("api/", include("screening.api.urls")),
    path("field/", include("screening.fieldwork.urls")),
    path("", include("screening.review.urls")),
    path("staff/", include((data_pages, "data"))),
    path("language/", login_not_required(set_language), name="set_language"),
]
