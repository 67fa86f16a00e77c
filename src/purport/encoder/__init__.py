"""Vectors from a pretrained sentence encoder, run by ONNX Runtime. Only `tuning` needs PyTorch."""

from .files import EncoderFiles, find_encoder
from .runtime import Encoder, Encoding


def load_encoder(name_or_folder: str) -> Encoder:
    return Encoder(find_encoder(name_or_folder), name_or_folder)


__all__ = ["Encoder", "EncoderFiles", "Encoding", "load_encoder"]
