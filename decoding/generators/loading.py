"""From a model's name to a generator that is ready."""

import os
from typing import Any

from safetensors.torch import load_file

from cefr_models import paths
from cefr_models.errors import LevelchatError
from cefr_models.networks.hardware import Hardware
from cefr_models.networks.hub import fingerprint, load_pretrained, model_folder, revision
from cefr_models.networks.room import ensure_room
from decoding.generators.base import Generator
from decoding.generators.blenderbot import BlenderBotGenerator
from decoding.generators.chat import ChatGenerator
from decoding.generators.remote.generator import RemoteGenerator
from decoding.generators.remote.settings import RemoteSettings
from decoding.generators.sample import CALIBRATION
from decoding.generators.source import Source
from decoding.networks.blenderbot import BlenderBotNetwork
from decoding.networks.llama import LlamaNetwork
from decoding.networks.stock import StockNetwork
from decoding.worker import Worker

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"


def chosen_model(name: str | None = None) -> str:
    return name or os.environ.get("LEVELCHAT_MODEL") or DEFAULT_MODEL


def model_label(name: str) -> str:
    """Tells a server's results from those of the same model here."""
    if not (remote := RemoteSettings.from_environment()):
        return name
    return f"{name} (remote, tokenizer {remote.tokenizer or 'unknown'})"


def model_revision(name: str) -> str | None:
    return None if RemoteSettings.from_environment() else revision(name)


def load_source(name: str, hardware: Hardware, worker: Worker, kept_bytes: int) -> Source:
    if remote := RemoteSettings.from_environment():
        return RemoteGenerator(name, remote)
    return worker.call(lambda: load_generator(name, hardware, kept_bytes))


def load_generator(
    name: str, hardware: Hardware, kept_bytes: int = 0, trainable: bool = False
) -> Generator:
    folder = model_folder(name)
    tokenizer, model = load_stock(name)
    ensure_room(name, model.num_parameters(), hardware)
    generator: Generator
    if model.config.model_type == "blenderbot":
        generator = BlenderBotGenerator(name, tokenizer, model)
    else:
        generator = ChatGenerator(name, tokenizer, model)
    basics = (model, hardware, generator.prefix(CALIBRATION).tokens, fingerprint(folder))
    if model.config.model_type == "blenderbot":
        generator.network = BlenderBotNetwork(*basics)
    elif LlamaNetwork.supports(model.config):
        generator.network = network = LlamaNetwork(*basics, kept_bytes, trainable)
        adapter = paths.trained(network.adapter_file)
        if adapter.exists() and not trainable:
            network.use_adapter(load_file(adapter))
            generator.has_level_adapter = True
    else:
        generator.network = StockNetwork(*basics)
    return generator


def load_stock(name: str) -> tuple[Any, Any]:
    """The tokenizer and the model as published."""
    folder = model_folder(name)
    config = load_pretrained(name, folder, "AutoConfig")
    if config.is_encoder_decoder and config.model_type != "blenderbot":
        raise LevelchatError(f"{name} is neither a chat model nor BlenderBot")
    tokenizer = load_pretrained(name, folder, "AutoTokenizer")
    kind = "AutoModelForSeq2SeqLM" if config.is_encoder_decoder else "AutoModelForCausalLM"
    return tokenizer, load_pretrained(name, folder, kind, dtype="auto")
