from cefr_models.training import forest
from cefr_models.vocabulary import PREDICTIONS_FILE, Predictions


def test_the_forest_learns_levels_from_the_corpora(real_corpora, tmp_path, monkeypatch):
    whole_list = forest.read_word_list
    monkeypatch.setattr(forest, "read_word_list", lambda file: whole_list(file)[::12])
    monkeypatch.setattr(forest, "_words_to_predict", lambda: {"puppy", "obfuscate", "london"})
    assert forest.train_forest(tmp_path, seed=0)["spearman"] > 0.7
    predictions = Predictions.read(tmp_path / PREDICTIONS_FILE)
    assert predictions.levels["puppies"] == predictions.levels["puppy"] < 2.5
    assert predictions.levels["obfuscate"] > 3.5
    assert "london" in predictions.names
