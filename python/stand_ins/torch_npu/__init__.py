"""cubelab's stand-in for torch_npu: a device named npu for CPU PyTorch, whose tensors lie in the model's GM."""


def _autoload() -> None:
    """Importing torch calls this, possibly while this module is waiting for that import."""


import torch  # noqa: E402

from torch_npu import _backend, _missing, _release  # noqa: E402

_release.choose()
_backend.load()

from torch_npu import _reference_operators, npu, utils  # noqa: E402, F401
from torch_npu._formats import *  # noqa: E402, F403
from torch_npu._reference_operators import *  # noqa: E402, F403

__version__ = str(torch.__version__).split("+")[0]
__getattr__ = _missing.names_of(__name__)

torch._register_device_module("npu", npu)
torch.utils.backend_registration.generate_methods_for_privateuse1_backend(for_storage=True)
for _name in _reference_operators.__all__:
    setattr(torch.ops.npu, _name, getattr(_reference_operators, _name))
