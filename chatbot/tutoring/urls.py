from django.urls import path

from chatbot.tutoring import views

app_name = "tutoring"
urlpatterns = [
    path("find-my-level/", views.find_level, name="find_level"),
    path("chats/<uuid:pk>/summary/", views.summary, name="summary"),
    path("progress/", views.progress, name="progress"),
    path("progress/corrections/", views.switch_corrections, name="switch_corrections"),
    path("classes/<uuid:classroom>/writing/", views.writing, name="writing"),
]
