"""Downloads a small chat model and writes it as the GGUF file that llama.cpp reads: `make_model.py OUT.gguf`."""

import json
import sys
from pathlib import Path

import gguf
import numpy
from huggingface_hub import hf_hub_download

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
EIGHT_BITS = gguf.GGMLQuantizationType.Q8_0


def fetched(name):
    return Path(hf_hub_download(MODEL, name)).read_bytes()


def tensors(data):
    """A safetensors file is its header's length, that header, and the values. A bfloat16 is the top half of a float."""
    start = 8 + int.from_bytes(data[:8], "little")
    for name, about in json.loads(data[8:start]).items():
        if name != "__metadata__":
            assert about["dtype"] == "BF16"
            first, last = about["data_offsets"]
            halves = numpy.frombuffer(data[start + first : start + last], "<u2")
            yield name, (halves.astype("<u4") << 16).view("<f4").reshape(about["shape"])


def interleaved(weights, heads):
    """Rotary positions pair a head's two halves in Transformers, and its neighbouring rows in llama.cpp."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def add_settings(writer, config):
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])


def add_tokenizer(writer):
    tokenizer = json.loads(fetched("tokenizer.json"))
    vocabulary, special = tokenizer["model"]["vocab"], {one["content"] for one in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if one in special else gguf.TokenType.NORMAL for one in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(json.loads(fetched("tokenizer_config.json"))["chat_template"])


def add_weights(writer, config):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, weights in tensors(fetched("model.safetensors")):
        if count := heads.get(name.split(".")[-2]):
            weights = interleaved(weights, count)
        known_as = names.get_name(name, try_suffixes=[".weight"])
        if weights.ndim == 1:
            writer.add_tensor(known_as, weights)
        else:
            writer.add_tensor(known_as, gguf.quantize(weights, EIGHT_BITS), raw_dtype=EIGHT_BITS)


def main(output):
    config, draft = json.loads(fetched("config.json")), output.with_suffix(".part")
    writer = gguf.GGUFWriter(draft, "llama")
    add_settings(writer, config)
    add_tokenizer(writer)
    add_weights(writer, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    draft.replace(output)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
