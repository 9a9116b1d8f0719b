from channels.security.websocket import WebsocketDenier
from django.urls import path, re_path

from chatbot.classes.consumers import ClassConsumer
from chatbot.conversations.consumers import ChatConsumer
from chatbot.tutoring.consumers import HelpConsumer

socket_patterns = [
    path("ws/chats/<uuid:pk>/", ChatConsumer.as_asgi(), name="chat"),
    path("ws/chats/<uuid:pk>/help/", HelpConsumer.as_asgi(), name="help"),
    path("ws/classes/<uuid:classroom>/", ClassConsumer.as_asgi(), name="class"),
    re_path("", WebsocketDenier.as_asgi(), name="unknown"),
]
