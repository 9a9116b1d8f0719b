from django.urls import include, path, register_converter
from django.urls.converters import IntConverter

from chatbot.classes.views import activities, classrooms, joining, learners, papers, safety


class IdConverter(IntConverter):
    """Django hands SQLite a number of any size if the key is a relation, as a membership's is."""

    def to_python(self, value: str) -> int:
        if int(value) >= 2**63:
            raise ValueError
        return int(value)


register_converter(IdConverter, "id")

app_name = "classes"

in_a_class = [
    path("", classrooms.live, name="class"),
    path("level/", classrooms.level, name="level"),
    path("settings/", classrooms.settings, name="settings"),
    path("delete/", classrooms.delete, name="delete"),
    path("code/", joining.code, name="code"),
    path("list/", papers.class_list, name="list"),
    path("list/save/", papers.save_list, name="save_list"),
    path("cards/", papers.cards, name="cards"),
    path("export/", papers.exports, name="exports"),
    path("export/<slug:table>.<slug:kind>", papers.export, name="export"),
    path("learners/<id:learner>/", learners.learner, name="learner"),
    path("learners/<id:learner>/reset/", learners.reset, name="reset"),
    path("learners/<id:learner>/remove/", learners.remove, name="remove"),
    path("chats/<uuid:chat>/", learners.transcript, name="transcript"),
    path("alerts/", safety.alerts, name="alerts"),
    path("alerts/<int:alert>/seen/", safety.alert_seen, name="alert_seen"),
    path("reports/<int:reply>/seen/", safety.report_seen, name="report_seen"),
    path("activities/", activities.activities, name="activities"),
    path("activities/new/", activities.new, name="new_activity"),
    path("activities/<int:activity>/", activities.results, name="activity"),
    path("activities/<int:activity>/edit/", activities.edit, name="edit_activity"),
    path("activities/<int:activity>/try/", activities.trial, name="try_activity"),
    path("activities/<int:activity>/delete/", activities.delete, name="delete_activity"),
]

urlpatterns = [
    path("join/", joining.ask_for_code, name="ask_for_code"),
    path("join/<str:code>/", joining.join, name="join"),
    path("classes/", classrooms.all_classes, name="all"),
    path("classes/new/", classrooms.new, name="new"),
    path("classes/<uuid:classroom>/", include(in_a_class)),
]
