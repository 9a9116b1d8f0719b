from django.apps.registry import Apps
from django.db import migrations

from cefr_models.text import spellings


def count_words(apps: Apps, schema_editor: object) -> None:
    conversations = apps.get_model("conversations", "Conversation").objects
    for conversation in conversations.prefetch_related("messages").iterator(chunk_size=500):
        words = {"user": 0, "assistant": 0}
        for message in conversation.messages.all():
            words[message.role] += len(spellings(message.text))
        conversations.filter(pk=conversation.pk).update(
            learner_words=words["user"], bot_words=words["assistant"]
        )


class Migration(migrations.Migration):
    dependencies = [("conversations", "0002_classes")]

    operations = [migrations.RunPython(count_words, migrations.RunPython.noop)]
