from django.urls import path

from screening.reporting.dashboard.page import dashboard
from screening.reporting.monthly.page import monthly_report

urlpatterns = [
    path("dashboard/", dashboard, name="dashboard"),
    path("monthly-report/", monthly_report, name="monthly_report"),
]
