"""A real llama-server on loopback, with a GGUF written from a SmolLM2 model's safetensors."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import gguf
import requests
from safetensors.torch import load_file

from cefr_models.networks.hub import load_pretrained, model_folder


def write_gguf(name, path):
    folder = model_folder(name)
    config = json.loads((folder / "config.json").read_text())
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

    tokenizer = load_pretrained(name, folder, "AutoTokenizer")
    tokens, markers = range(len(tokenizer)), tokenizer.added_tokens_decoder
    kinds = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokenizer.convert_ids_to_tokens(list(tokens)))
    writer.add_token_types([kinds.CONTROL if t in markers else kinds.NORMAL for t in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for key, weights in load_file(folder / "model.safetensors").items():
        if count := heads.get(key.split(".")[-2]):
            # llama.cpp rotates neighbouring channels, and transformers the two halves of a head.
            weights = weights.unflatten(0, (count, 2, -1)).transpose(1, 2).flatten(0, 2)
        kind = gguf.GGMLQuantizationType["Q8_0" if weights.ndim == 2 else "F32"]
        packed = gguf.quantize(weights.float().numpy(), kind)
        writer.add_tensor(names.get_name(key, [".weight"]), packed, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@contextmanager
def llama_server(name, key, folder):
    """Gives its /v1 address."""
    write_gguf(name, folder / "model.gguf")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    options = f"--alias {name} --api-key {key} --host 127.0.0.1 --port {port}"
    options += " --model model.gguf --parallel 4 --ctx-size 4096 --threads 1"
    log = folder / "log"
    with log.open("w") as output:
        command = ["llama-server", *options.split()]
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 60
        while not is_ready(port):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        process.kill()
        process.wait()


def is_ready(port):
    with suppress(requests.ConnectionError):
        return requests.get(f"http://127.0.0.1:{port}/health", timeout=10).ok
    return False
