import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import chatbot.classes.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0002_classes"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Classroom",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "code",
                    models.CharField(
                        default=chatbot.classes.models.new_class_code, max_length=8, unique=True
                    ),
                ),
                ("is_open", models.BooleanField(default=True)),
                (
                    "level",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "A1"), (1, "A2"), (2, "B1"), (3, "B2"), (4, "C1"), (5, "C2")],
                        default=1,
                    ),
                ),
                ("learners_choose_level", models.BooleanField(default=False)),
                ("time_zone", models.CharField(default="UTC", max_length=64)),
                ("help_message", models.TextField(blank=True, max_length=500)),
                ("strategies", models.JSONField(blank=True, default=dict)),
                ("strategy_problem", models.TextField(blank=True)),
                (
                    "teacher",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="classrooms",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Activity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=80)),
                ("topic", models.CharField(blank=True, max_length=100)),
                ("scene", models.TextField(blank=True, max_length=300)),
                (
                    "level",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        choices=[(0, "A1"), (1, "A2"), (2, "B1"), (3, "B2"), (4, "C1"), (5, "C2")],
                        null=True,
                    ),
                ),
                ("target_words", models.JSONField(blank=True, default=list)),
                (
                    "grammar",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("present-simple", "Present simple"),
                            ("present-continuous", "Present continuous"),
                            ("past-simple", "Past simple"),
                            ("future", "Future: will, going to"),
                            ("comparatives", "Comparatives"),
                            ("present-perfect", "Present perfect"),
                            ("advice", "Advice: should"),
                            ("conditionals", "Conditionals"),
                        ],
                        max_length=32,
                    ),
                ),
                ("turns", models.PositiveSmallIntegerField(default=8)),
                ("due_on", models.DateField(blank=True, null=True)),
                ("is_open", models.BooleanField(default=False)),
                (
                    "classroom",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="activities",
                        to="classes.classroom",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "learner",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "level",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        choices=[(0, "A1"), (1, "A2"), (2, "B1"), (3, "B2"), (4, "C1"), (5, "C2")],
                        null=True,
                    ),
                ),
                ("listed_name", models.CharField(blank=True, max_length=100)),
                (
                    "classroom",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="classes.classroom",
                    ),
                ),
            ],
        ),
    ]
