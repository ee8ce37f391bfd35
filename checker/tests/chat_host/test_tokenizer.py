"""The tokenizer and the chat template, against Hugging Face's libraries.

WORKBOOK_REAL_MODEL names a downloaded model's folder, to try that as well.
"""

import json
import os
import random
from pathlib import Path

import pytest

TEXTS = [
    "",
    " ",
    "Hello, world!  It's 3.14159, isn't it? WE'LL see: 1234567.",
    "  leading,\ttabs\t\t and\r\n\r\n  lines \n\n",
    "café cafe\u0301 Ångström ｆｕｌｌ ½ Ⅳ ٣٤٥ x²",
    "你好，世界。こんにちは 안녕 Привет مرحبا नमस्ते",
    "👩‍👩‍👧 🇳🇴 🙂🙂 \u00a0\u2003\u3000\u200b\x85\x1c\x7f",
    "<|im_start|>user\n hi <|im_end|><|im_end|> <|im_ <think>! <think>x</think>",
    "__global__ void k(float* y) {\n    y[threadIdx.x] *= 2.0f;  // twice\n}\n",
    "a" * 3000 + " " * 500 + "!" * 500,
]


def real_model():
    return Path(os.environ.get("WORKBOOK_REAL_MODEL") or pytest.skip("no WORKBOOK_REAL_MODEL"))


def varied_texts(root):
    draw = random.Random(1)
    scraps = [text[i : i + 3] for text in TEXTS[:-1] for i in range(len(text))]
    mixed = ["".join(draw.choices(scraps, k=12)) for _ in range(500)]
    return TEXTS + mixed + [lesson.read_text() for lesson in root.glob("lectures/0[12]*/*.md")]


@pytest.mark.parametrize("style", ["smollm", "qwen3", "llama3", "llama2", "metaspace", "real"])
def test_ids_and_text_equal_the_library(style, make_model, parrot, root):
    from tokenizers import Tokenizer

    folder = real_model() if style == "real" else make_model(style)
    library = Tokenizer.from_file(str(folder / "tokenizer.json"))
    texts = varied_texts(root)
    printed, _ = parrot("tokens", folder, given="".join(text + "\0" for text in texts).encode())
    parts = printed.split("\0")[:-1]
    for text, ids, decoded in zip(texts, parts[::2], parts[1::2], strict=True):
        expected = library.encode(text, add_special_tokens=False).ids
        assert [int(word) for word in ids.split()] == expected, repr(text)
        assert decoded == library.decode(expected), repr(text)


def test_older_files_write_a_merge_as_one_string(model, parrot):
    before = parrot("tokens", model, given=TEXTS[2].encode())
    tokenizer = json.loads((model / "tokenizer.json").read_text())
    tokenizer["model"]["merges"] = [" ".join(pair) for pair in tokenizer["model"]["merges"]]
    (model / "tokenizer.json").write_text(json.dumps(tokenizer))
    assert parrot("tokens", model, given=TEXTS[2].encode()) == before


def test_a_real_template_is_followed(parrot):
    from transformers import AutoTokenizer

    library = AutoTokenizer.from_pretrained(real_model())
    turns = [("system", "Be brief."), ("user", " Hi "), ("assistant", "Hello"), ("user", "2+2?")]
    for kept in (turns, turns[1:]):
        messages = [{"role": role, "content": content} for role, content in kept]
        expected = library.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)
        assert parrot("prompt", real_model(), *sum(kept, ()))[0] == expected


@pytest.mark.parametrize(
    ("jinja", "expected"),
    [
        (
            "'<|im_start|>system\\nBe kind.<|im_end|>\\n' '<|im_start|>' + role",
            (
                "<|im_start|>system\nBe kind.<|im_end|>\n<|im_start|>user\n Hi<|im_end|>\n"
                "<|im_start|>assistant\n"
            ),
        ),
        (
            "'<|im_start|>system\\n' + messages[0].content + '<|im_end|>\\n'",
            "<|im_start|>user\n Hi<|im_end|>\n<|im_start|>assistant\n",
        ),
        (
            "'<|start_header_id|>' + role",
            (
                "<|begin_of_text|><|start_header_id|>user<|end_header_id|>\n\nHi<|eot_id|>"
                "<|start_header_id|>assistant<|end_header_id|>\n\n"
            ),
        ),
        ("'<|user|>\n' + content + eos_token", "<|user|>\n Hi</s>\n<|assistant|>\n"),
    ],
)
def test_a_template_is_known_by_its_markers(jinja, expected, parrot, tmp_path):
    (tmp_path / "tokenizer_config.json").write_text(json.dumps({"chat_template": jinja}))
    assert parrot("prompt", tmp_path, "user", " Hi")[0] == expected
