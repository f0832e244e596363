from django.urls import path

from screening.accuracy import pages

urlpatterns = [
    path("accuracy/", pages.sites, name="accuracy_sites"),
    path("accuracy/<int:site_id>/", pages.accuracy, name="accuracy"),
    path("accuracy/<int:site_id>/report.pdf", pages.report, name="accuracy_report"),
    path("accuracy/<int:site_id>/calibrate/", pages.calibrate, name="calibrate"),
    path("accuracy/<int:site_id>/sample/", pages.sample, name="accuracy_sample"),
    path("accuracy/<int:site_id>/base-rates/", pages.base_rates, name="base_rates"),
]
