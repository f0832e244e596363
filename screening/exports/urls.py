from django.urls import path

from screening.exports.page import exports

urlpatterns = [path("exports/", exports, name="exports")]
