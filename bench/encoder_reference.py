"""Times sentence-transformers for bench/encoder.cpp: encoder_reference.py MODEL REVISION < TEXTS.json

Prints the best of three rounds, and the vectors.
"""

import json
import sys
import time

from sentence_transformers import SentenceTransformer


def main() -> None:
    model = SentenceTransformer(f"sentence-transformers/{sys.argv[1]}", revision=sys.argv[2], device="cpu")
    texts: list[str] = json.load(sys.stdin)
    walls, cpus = [], []
    for _ in range(3):
        wall, cpu = time.perf_counter(), time.process_time()
        vectors = model.encode(texts, normalize_embeddings=True)
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    json.dump({"wall": min(walls), "cpu": min(cpus), "vectors": vectors.tolist()}, sys.stdout)


if __name__ == "__main__":
    main()
