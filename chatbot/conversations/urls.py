from django.urls import path

from chatbot.conversations import views

app_name = "conversations"
urlpatterns = [
    path("", views.start, name="start"),
    path("activities/<int:activity>/", views.start_activity, name="start_activity"),
    path("chats/", views.history, name="history"),
    path("chats/<uuid:pk>/", views.chat, name="chat"),
    path("chats/<uuid:pk>/delete/", views.delete, name="delete"),
]
