from django.urls import include, path

urlpatterns = [
    path("", include("chatbot.accounts.urls")),
    path("", include("chatbot.classes.urls")),
    path("", include("chatbot.conversations.urls")),
    path("", include("chatbot.studies.urls")),
    path("", include("chatbot.tutoring.urls")),
    path("", include("chatbot.vocabulary.urls")),
]
