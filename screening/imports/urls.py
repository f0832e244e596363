from django.urls import path

from screening.imports import page

urlpatterns = [
    path("imports/", page.imports, name="imports"),
    path("imports/template/", page.template, name="import_template"),
    path("imports/<uuid:pk>/confirm/", page.confirm, name="confirm_import"),
]
