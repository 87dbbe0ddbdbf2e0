"""torch.npu"""

from torch_npu import _missing
from torch_npu.npu._device import *  # noqa: F403
from torch_npu.npu.graphs import *  # noqa: F403
from torch_npu.npu.memory import *  # noqa: F403
from torch_npu.npu.npu_config import *  # noqa: F403
from torch_npu.npu.random import *  # noqa: F403
from torch_npu.npu.streams import *  # noqa: F403

__getattr__ = _missing.names_of("torch.npu")
