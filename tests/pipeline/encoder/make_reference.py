#!/usr/bin/env python3
"""Rewrites reference.json, beside this file, with what sentence-transformers makes of the texts.

    make_reference.py ENGLISH_MODEL MULTILINGUAL_MODEL    # names or folders
"""

import json
import sys
from pathlib import Path

from sentence_transformers import SentenceTransformer

TEXTS = [
    "",
    "ok",
    "Never use floats for money.",
    "The staging database listens on port 5433, not 5432!",
    "why no table-driven test?? and UPDATE THE CHANGELOG",
    "Run `cargo test --workspace -- --nocapture` from crates/core before you push.",
    "def parse_invoice(path: Path) -> dict[str, int]:\n\treturn {k: int(v) for k, v in rows(path)}\r\n",
    "error[E0502]: cannot borrow `self.items` as mutable because it is also borrowed as immutable",
    "https://example.com/a/b?c=1&d=%20#top and src/app/[slug]/page.tsx",
    "commit 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b at 2026-03-07T10:15:00Z, +1,204 −87",
    "Crème brûlée, naïve façade, Straße, İstanbul, ΟΔΥΣΣΕΥΣ, cafe\u0301",
    "“Quoted” — with a no\u00a0break, a zero\u200bwidth, a bell\u0007 and an ellipsis…",
    "Ｆｕｌｌ　ｗｉｄｔｈ, ﬁne ligatures, x² ≤ ½ and 🚀 ship it 👍🏽",
    "Die Datenbankmigrationen müssen vor jeder Veröffentlichung laufen.",
    "No subas nunca las claves al repositorio, ¿vale?",
    "Всегда запускай тесты перед коммитом.",
    "提交之前一定要先运行 pytest，并且更新变更日志。",
    "データベースの接続がタイムアウトする原因を調べてください。",
    "결제 금액에는 절대 float를 쓰지 마세요.",
    "لا تحفظ كلمات المرور في السجل",
    "ทดสอบก่อนส่งโค้ดทุกครั้ง और बदलाव लिखें",
    "x" * 150 + " after a word that is too long",
    " ".join(f"Step {n}: the worker retries the upload, waits longer, and logs why it failed." for n in range(40)),
]


def describe(model: SentenceTransformer, text: str) -> dict:
    vector = model.encode(text, normalize_embeddings=True)
    return {"text": text, "tokens": model.tokenize([text])["input_ids"][0].tolist(),
            "thousandths": [round(1000 * float(value)) for value in vector]}


def main() -> None:
    parts = []
    for nickname, source in zip(("english", "multilingual"), sys.argv[1:], strict=True):
        model = SentenceTransformer(source, device="cpu")
        rows = (json.dumps(describe(model, text), separators=(",", ":")) for text in TEXTS)
        parts.append(f'"{nickname}": [\n' + ",\n".join(rows) + "\n]")
    Path(__file__).with_name("reference.json").write_text("{" + ",\n".join(parts) + "}\n")


if __name__ == "__main__":
    main()
