from django.urls import path

from screening.reporting.dashboard.page import dashboard
from screening.reporting.dashboard.people import people_behind
from screening.reporting.monthly.page import monthly_report

urlpatterns = [
    path("dashboard/", dashboard, name="dashboard"),
    path("dashboard/<slug:chart>/", dashboard, name="dashboard_chart"),
    path("dashboard/people/<slug:figure>/", people_behind, name="dashboard_people"),
    path("monthly-report/", monthly_report, name="monthly_report"),
]
