from django.urls import include, path

from screening.languages import choice

handler500 = "screening.operations.refusals.server_error"

data_pages = [
    path("", include(f"screening.{package}.urls"))
    for package in ("reporting", "accuracy", "exports", "imports", "staff")
]

urlpatterns = [
    path("", include("screening.family.urls")),
    path("api/", include("screening.api.urls")),
    path("field/", include("screening.fieldwork.urls")),
    path("clinic/", include("screening.clinic.urls")),
    path("", include("screening.review.urls")),
    path("staff/", include((data_pages, "data"))),
    path("language/", choice.pick, name="set_language"),
]
