from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    # A guest is a real row, so that signing up can keep everything that the guest owns.
    is_guest = models.BooleanField(default=False)
