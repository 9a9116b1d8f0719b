from channels.security.websocket import WebsocketDenier
from django.urls import path, re_path

from chatbot.conversations.consumers import ChatConsumer

socket_patterns = [
    path("ws/chats/<uuid:pk>/", ChatConsumer.as_asgi()),
    re_path("", WebsocketDenier.as_asgi()),
]
