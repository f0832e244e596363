from django.urls import path

from screening.exports.page import exports
from screening.imports import page as importing
from screening.reporting.dashboard.page import dashboard
from screening.reporting.monthly.page import monthly_report
from screening.staff import tasks

app_name = "data"
urlpatterns = [
    path("dashboard/", dashboard, name="dashboard"),
    path("monthly-report/", monthly_report, name="monthly_report"),
    path("exports/", exports, name="exports"),
    path("imports/", importing.imports, name="imports"),
    path("imports/template/", importing.template, name="import_template"),
    path("imports/<uuid:pk>/confirm/", importing.confirm, name="confirm_import"),
    path("tasks/<uuid:pk>/", tasks.task, name="task"),
    path("tasks/<uuid:pk>/cancel/", tasks.cancel, name="cancel"),
    path("tasks/<uuid:pk>/files/<uuid:file_id>/", tasks.download, name="download"),
]
