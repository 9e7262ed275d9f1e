"""Times PyTorch on the vision model that Kinreel uses, singly and in batches.

Usage: pytorch_siglip.py FOLDER_OF_PHOTOS. SIGLIP_FOLDER names a local copy of the model.
"""

import os
import sys
import time
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from transformers import SiglipVisionModel


def prepare(path: Path) -> torch.Tensor:
    square = Image.open(path).convert("RGB").resize((224, 224), Image.Resampling.BILINEAR)
    return torch.from_numpy(np.array(square)).permute(2, 0, 1) / 127.5 - 1


def main(folder: Path) -> None:
    source = os.environ.get("SIGLIP_FOLDER", "google/siglip2-base-patch16-224")
    model = SiglipVisionModel.from_pretrained(source).eval()
    pictures = torch.stack([prepare(path) for path in sorted(folder.iterdir())])
    with torch.inference_mode():
        model(pixel_values=pictures[:1])
        for size in (1, 8):
            started = time.perf_counter()
            for batch in pictures.split(size):
                model(pixel_values=batch)
            each = (time.perf_counter() - started) / len(pictures)
            print(f"  PyTorch {torch.__version__}, batches of {size}: {each:.3f} s a photo")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
