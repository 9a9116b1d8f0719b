from django.urls import include, path

urlpatterns = [path("", include("chatbot.conversations.urls"))]
