from django.urls import include, path

from chatbot.studies.views import lab, rating, reports, studies

app_name = "studies"

in_a_study = [
    path("", studies.study, name="study"),
    path("delete/", studies.delete, name="delete"),
    path("sheets/", studies.upload, name="upload"),
    path("raters/new/", studies.add_rater, name="add_rater"),
    path("raters/<uuid:rater>/link/", studies.new_link, name="new_link"),
    path("raters/<uuid:rater>/sheet.<slug:kind>", studies.sheet, name="sheet"),
    path("report/", reports.report, name="report"),
    path("report.<slug:kind>", reports.export, name="export"),
    path("ratings.<slug:kind>", reports.ratings, name="ratings"),
    path("violins/<slug:source>.<slug:picture>", reports.plot, name="plot"),
]

for_a_rater = [
    path("", rating.home, name="rating"),
    path("<int:place>/", rating.rate, name="rate"),
    path("sheet.<slug:kind>", rating.sheet, name="own_sheet"),
    path("sheet/", rating.upload, name="own_upload"),
    path("leave/", rating.leave, name="leave"),
    path("key/<str:key>/", rating.enter, name="enter"),
]

urlpatterns = [
    path("lab/", lab.lab, name="lab"),
    path("lab/results/", lab.results, name="lab_results"),
    path("studies/", studies.all_studies, name="all"),
    path("studies/new/", studies.new, name="new"),
    path("studies/<uuid:study>/", include(in_a_study)),
    path("rating/<uuid:rater>/", include(for_a_rater)),
]
