from django.db.models import QuerySet

from chatbot.conversations.models import Conversation
from chatbot.notifications import notify, user_group
from chatbot.workers.crew import crew


def delete_conversations(conversations: QuerySet[Conversation]) -> None:
    """Also clears what the bot has kept of them, and closes their sockets."""
    owners = dict(conversations.values_list("pk", "owner"))
    conversations.delete()
    crew().forget(list(map(str, owners)))
    for owner_id in set(owners.values()):
        notify(user_group(owner_id))
