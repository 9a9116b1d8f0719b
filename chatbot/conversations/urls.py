from django.urls import path

from chatbot.conversations import views

app_name = "conversations"
urlpatterns = [
    path("", views.start, name="start"),
    path("chats/", views.history, name="history"),
    path("chats/<uuid:pk>/", views.chat, name="chat"),
    path("chats/<uuid:pk>/delete/", views.delete, name="delete"),
]
