from torch_npu import _missing

__getattr__ = _missing.names_of(__name__)
