from uuid import uuid4

from django.contrib.auth import login
from django.http import HttpRequest

from chatbot.accounts.models import User


def user_or_new_guest(request: HttpRequest) -> User:
    """The signed-in user. A first-time visitor is signed in as a guest, with no password."""
    if isinstance(request.user, User):
        return request.user
    guest = User.objects.create_user(f"guest-{uuid4().hex}", is_guest=True)
    login(request, guest)
    return guest
