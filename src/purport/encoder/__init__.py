"""Vectors from a pretrained sentence encoder, run by ONNX Runtime."""

from .files import EncoderFiles, find_encoder
from .runtime import Encoder, Encoding


def load_encoder(name_or_folder: str) -> Encoder:
    return Encoder(find_encoder(name_or_folder))


__all__ = ["Encoder", "EncoderFiles", "Encoding", "load_encoder"]
