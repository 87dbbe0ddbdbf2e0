"""The operators of torch_npu that tests compare with. They are plain torch, and compute on their arguments' device."""

from . import activation, cache, experts, matmul, norm, quantize, rotary
from .activation import *  # noqa: F403
from .cache import *  # noqa: F403
from .experts import *  # noqa: F403
from .matmul import *  # noqa: F403
from .norm import *  # noqa: F403
from .quantize import *  # noqa: F403
from .rotary import *  # noqa: F403

__all__: list[str] = []
__all__ += activation.__all__
__all__ += cache.__all__
__all__ += experts.__all__
__all__ += matmul.__all__
__all__ += norm.__all__
__all__ += quantize.__all__
__all__ += rotary.__all__
