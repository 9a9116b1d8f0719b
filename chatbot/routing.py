from channels.security.websocket import WebsocketDenier
from django.urls import path, re_path

from chatbot.classes.consumers import ClassConsumer
from chatbot.conversations.consumers import ChatConsumer

socket_patterns = [
    path("ws/chats/<uuid:pk>/", ChatConsumer.as_asgi(), name="chat"),
    path("ws/classes/<uuid:classroom>/", ClassConsumer.as_asgi(), name="class"),
    re_path("", WebsocketDenier.as_asgi(), name="unknown"),
]
