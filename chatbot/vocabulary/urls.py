from django.urls import path

from chatbot.vocabulary import views

app_name = "vocabulary"
urlpatterns = [
    path("words/", views.book, name="book"),
    path("words/save/", views.save, name="save"),
    path("words/review/", views.review, name="review"),
    path("words/export/<slug:kind>/", views.export, name="export"),
    path("words/<int:word>/rate/", views.rate, name="rate"),
    path("words/<int:word>/delete/", views.delete, name="delete"),
]
