from django.urls import path

from screening.staff import tasks

urlpatterns = [
    path("tasks/<uuid:pk>/", tasks.task, name="task"),
    path("tasks/<uuid:pk>/cancel/", tasks.cancel, name="cancel"),
    path("tasks/<uuid:pk>/files/<uuid:file_id>/", tasks.download, name="download"),
]
