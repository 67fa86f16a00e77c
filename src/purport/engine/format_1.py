from msgspec import Struct


class Model1(Struct):
    pass
