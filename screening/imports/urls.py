from django.urls import path

from screening.imports import blank_forms, page

urlpatterns = [
    path("imports/", page.imports, name="imports"),
    path("imports/template/", blank_forms.template, name="import_template"),
    path("imports/<uuid:pk>/confirm/", page.confirm, name="confirm_import"),
    path("imports/<uuid:pk>/undo/", page.undo, name="undo_import"),
]
