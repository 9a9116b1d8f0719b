"""The only way to become a teacher."""

from django.db.models import Q, QuerySet
from django.utils import timezone

from chatbot.accounts.models import INVITATION_LIFE, Invitation, User


def first_invitation() -> Invitation | None:
    """The same one at each start, until a teacher exists."""
    if User.objects.filter(is_teacher=True).exists():
        return None
    return Invitation.objects.filter(sender=None).first() or Invitation.objects.create()


def open_invitations() -> QuerySet[Invitation]:
    recent = Q(created_at__gt=timezone.now() - INVITATION_LIFE)
    return Invitation.objects.filter(recent | Q(sender=None))


def use_up(invitation: Invitation) -> bool:
    """False if someone else was quicker."""
    deleted, _ = Invitation.objects.filter(pk=invitation.pk).delete()
    # Processes that first started together may each have made one.
    Invitation.objects.filter(sender=None).delete()
    return deleted > 0
