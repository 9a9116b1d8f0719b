import torch
import transformers
from tokenizers import ByteLevelBPETokenizer

from cefr_models.levels import Level
from decoding.dialogues import example_dialogues


def save_tiny_blenderbot(folder):
    """The real classes at a tiny size, trained for a moment so that it writes sentences."""
    dialogues = example_dialogues(Level.A1)
    replies = [m.content for d in dialogues for m in d.messages if m.role == "assistant"]
    pieces = ByteLevelBPETokenizer(add_prefix_space=True)
    pieces.train_from_iterator(
        replies,
        vocab_size=700,
        special_tokens=["<pad>", "<s>", "</s>", "<unk>"],
        show_progress=False,
    )
    pieces.save_model(str(folder))
    tokenizer = transformers.BlenderbotTokenizer.from_pretrained(folder, model_max_length=128)
    tokenizer.save_pretrained(folder)

    torch.manual_seed(0)
    sizes = {"layers": 2, "ffn_dim": 128, "attention_heads": 4}
    config = transformers.BlenderbotConfig(
        vocab_size=700,
        d_model=64,
        scale_embedding=True,
        dropout=0.0,
        **{f"{side}_{name}": n for side in ("encoder", "decoder") for name, n in sizes.items()},
    )
    model = transformers.BlenderbotForConditionalGeneration(config)
    model.final_logits_bias.normal_(std=0.1)
    text = torch.tensor(tokenizer(" ".join(replies), add_special_tokens=False)["input_ids"])
    optimiser = torch.optim.Adam(model.parameters(), 1e-2)
    for _ in range(40):
        runs = text.unfold(0, 40, 1)[torch.randint(len(text) - 40, (8,))]
        model(runs[:, :8], labels=runs[:, 8:].contiguous()).loss.backward()
        optimiser.step()
        optimiser.zero_grad()
    model.generation_config.num_beams = 10
    model.save_pretrained(folder)
    return folder
